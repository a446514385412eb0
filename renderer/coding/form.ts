// The form's rules: what it starts with, and what follows from an edit.
import type { Field, Form } from '../../main/coding/decision.ts';
import type { Tumour } from '../../main/coding/export/record.ts';
import type { Identity } from '../../main/coding/report.ts';
import type { StoredReport } from '../../main/store/reports/history.ts';

export type Item = Field | 'gradeClinical' | 'gradePathological';

export const ITEM_NAMES: Readonly<Record<Item, string>> = {
  site: 'Site',
  subsite: 'Subsite',
  laterality: 'Laterality',
  histology: 'Histology',
  behavior: 'Behaviour',
  grade: 'Grade',
  gradeClinical: 'Clinical grade',
  gradePathological: 'Pathological grade',
};
export const ITEMS = Object.keys(ITEM_NAMES) as Item[];

/** The model's field that bears on an item. */
export const fieldOf = (item: Item): Field =>
  item === 'gradeClinical' || item === 'gradePathological' ? 'grade' : item;

/** Item 440 ended with 2017. */
export const from2018 = ({ diagnosedOn }: Tumour): boolean => diagnosedOn >= '2018';

export const itemsOf = (tumour: Tumour): Item[] =>
  from2018(tumour) ? ITEMS : ITEMS.filter((item) => item === fieldOf(item));

export const blankTumour = (diagnosedOn: string): Tumour => ({
  site: '',
  subsite: '',
  laterality: '',
  histology: '',
  behavior: '',
  grade: '',
  gradeClinical: '',
  gradePathological: '',
  diagnosedOn,
});

/** What the registrar decided, if anything. Only otherwise does the model fill the form. */
export function startingTumours({ decision, result, identity }: StoredReport): readonly Tumour[] {
  if (decision?.tumours.length) return decision.tumours;
  const coding = result?.coding;
  const proposed = ITEMS.map(fieldOf).map((field) => [field, coding?.[field].code ?? ''] as const);
  return [{ ...blankTumour(identity.collectedOn), ...Object.fromEntries(proposed) }];
}

/** The date of diagnosis follows the collection date, until the registrar gives another. */
export const redated = (tumours: readonly Tumour[], before: Identity, after: Identity): Tumour[] =>
  tumours.map((tumour) =>
    tumour.diagnosedOn === before.collectedOn ? { ...tumour, diagnosedOn: after.collectedOn } : tumour,
  );

export function changed(tumour: Tumour, change: Partial<Tumour>): Tumour {
  const next = { ...tumour, ...change };
  const site = change.subsite ? change.subsite.slice(0, 3) : next.site;
  const subsite = next.subsite.startsWith(`${site}.`) ? next.subsite : '';
  // From 2018 each site has its own scale, on which the same code means something else.
  return {
    ...next,
    site,
    subsite,
    ...(site !== tumour.site && { gradeClinical: '', gradePathological: '' }),
  };
}

/** Only the grades that the year of diagnosis has. */
export const asSubmitted = ({ identity, tumours }: Form): Form => ({
  identity,
  tumours: tumours.map((tumour) =>
    from2018(tumour) ? { ...tumour, grade: '' } : { ...tumour, gradeClinical: '', gradePathological: '' },
  ),
});

export function sameForm(a: Form, b: Form): boolean {
  const spelled = ({ identity, tumours }: Form): string =>
    JSON.stringify([identity, ...tumours].map((items) => Object.entries(items).sort()));
  return spelled(asSubmitted(a)) === spelled(asSubmitted(b));
}
