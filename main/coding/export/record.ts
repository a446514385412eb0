// A confirmed report as it leaves Hilum, and what a registry needs of it.
import type { Identity } from '../report.ts';

/** Codes are spelled as the model spells them. '' is for none. */
export interface Tumour {
  readonly site: string;
  readonly subsite: string;
  readonly laterality: string;
  readonly histology: string;
  readonly behavior: string;
  /** Item 440, only for diagnoses before 2018. */
  readonly grade: string;
  /** Items 3843 and 3844, for diagnoses from 2018 on. */
  readonly gradeClinical: string;
  readonly gradePathological: string;
  /** YYYY-MM-DD, YYYY-MM or YYYY. */
  readonly diagnosedOn: string;
}

export interface ExportRecord {
  readonly identity: Identity;
  readonly text: string;
  readonly tumours: readonly Tumour[];
  readonly decidedBy: string;
  /** An ISO 8601 time. */
  readonly decidedAt: string;
}

/** The identifiers whose NAACCR item has a length, with their names in words. */
export const LIMITS = {
  familyName: { words: 'family name', length: 40 },
  givenName: { words: 'given name', length: 40 },
  recordNumber: { words: 'record number', length: 15 },
  reportNumber: { words: 'report number', length: 20 },
} as const;
export type Limited = keyof typeof LIMITS;

export const tooLong = (identity: Identity): Limited[] =>
  (Object.keys(LIMITS) as Limited[]).filter((key) => identity[key].length > LIMITS[key].length);

export const isDate = (text: string): boolean =>
  /^\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?$/.test(text);

const before2018 = ({ diagnosedOn }: Tumour): boolean => diagnosedOn < '2018';

/** SEER's instructions for coding grade from 2014: low is 2 and high is 4, but 1 and 3 in breast and prostate. */
function item440({ grade, subsite }: Tumour): string {
  const [low, high] = /^C(50|61)/.test(subsite) ? '13' : '24';
  if (grade === 'L') return low;
  return grade === 'H' ? high : grade;
}

/** The grades that belong to the year of diagnosis. With no date of diagnosis, none does. */
export function gradesOf(tumour: Tumour): Pick<Tumour, 'grade' | 'gradeClinical' | 'gradePathological'> {
  const none = { grade: '', gradeClinical: '', gradePathological: '' };
  if (!isDate(tumour.diagnosedOn)) return none;
  if (before2018(tumour)) return { ...none, grade: item440(tumour) };
  return { ...none, gradeClinical: tumour.gradeClinical, gradePathological: tumour.gradePathological };
}

const lacking = (items: Record<string, string | boolean>): string[] =>
  Object.keys(items).filter((words) => !items[words]);

function missingOf(tumour: Tumour): string[] {
  const dated = isDate(tumour.diagnosedOn);
  return lacking({
    'date of diagnosis': dated,
    subsite: tumour.subsite,
    laterality: tumour.laterality,
    histology: tumour.histology,
    behaviour: tumour.behavior,
    [before2018(tumour) ? 'grade' : 'clinical or pathological grade']:
      !dated || Object.values(gradesOf(tumour)).some(Boolean),
  });
}

/** The required items that a record lacks, in words. One too long for NAACCR is lacking, since it is never cut. */
export function missingItems({ identity, tumours }: ExportRecord): string[] {
  return [
    ...lacking({
      'family name': identity.familyName,
      'given name': identity.givenName,
      'date of birth': isDate(identity.birthDate),
      'record number': identity.recordNumber,
      facility: identity.facility,
      tumour: tumours.length > 0,
    }),
    ...tooLong(identity).map((key) => `${LIMITS[key].words} of at most ${LIMITS[key].length} characters`),
    ...tumours.flatMap((tumour, place) =>
      missingOf(tumour).map((words) => (tumours.length > 1 ? `${words} of tumour ${place + 1}` : words)),
    ),
  ];
}
