// What a registrar decides about a report, and the checks that it must pass.
import { isMatch } from 'date-fns/isMatch';
import { Refusal } from '../refusal.ts';
import type { Tumour } from './export/record.ts';
import type { Identity } from './report.ts';
import type { Tables } from './tables.ts';

export type { Coding, Evidence, Field, Proposal } from '../../models/text/fields.ts';

export const VERDICTS = ['reportable', 'not-reportable', 'on-hold'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** A report is reopened when a version arrives after its decision. */
export const STATES = ['undecided', 'reopened', ...VERDICTS] as const;
export type State = (typeof STATES)[number];

export interface Form {
  readonly identity: Identity;
  readonly tumours: readonly Tumour[];
}

const DATE_PATTERNS = ['yyyy-MM-dd', 'yyyy-MM', 'yyyy'];
const FIRST_YEAR = '1850';
const NEEDED = ['site', 'subsite', 'laterality', 'histology', 'behavior'] as const;

const inWords = (field: string): string => (field === 'behavior' ? 'behaviour' : field);

function* dateFaults(name: string, date: string): Generator<string> {
  if (date === '') return;
  const wellFormed = DATE_PATTERNS.some(
    (pattern) => pattern.length === date.length && isMatch(date, pattern),
  );
  if (!wellFormed || date < FIRST_YEAR) yield `The ${name} is not a date. Write YYYY-MM-DD, YYYY-MM or YYYY.`;
  // East of Greenwich it may be tomorrow already.
  else if (Date.parse(date) > Date.now() + 86_400_000) yield `The ${name} is in the future.`;
}

function* gradeFaults(tumour: Tumour, tables: Tables): Generator<string> {
  const { subsite, histology, diagnosedOn, grade, gradeClinical, gradePathological } = tumour;
  const from2018 = diagnosedOn >= '2018';
  if (from2018 && grade !== '') yield 'From 2018 a tumour has a clinical or pathological grade instead.';
  for (const [kind, code] of [
    ['clinical', gradeClinical],
    ['pathological', gradePathological],
  ] as const) {
    if (code === '') continue;
    if (!from2018) yield `A ${kind} grade needs a date of diagnosis in 2018 or later.`;
    else if (!tables.grades2018(subsite, histology)[kind].some((valid) => valid.code === code))
      yield `${code} is not a ${kind} grade for this subsite and histology.`;
  }
}

function* tumourFaults(
  tumour: Tumour,
  verdict: Verdict,
  { birthDate }: Identity,
  tables: Tables,
): Generator<string> {
  const { site, subsite, diagnosedOn } = tumour;
  for (const field of [...NEEDED, 'grade'] as const)
    if (tumour[field] !== '' && !tables.names[field].has(tumour[field]))
      yield `${tumour[field]} is not a valid ${inWords(field)} code.`;
  const blank = NEEDED.filter((field) => tumour[field] === '');
  if (verdict === 'reportable' && blank.length > 0)
    yield `A reportable tumour needs its ${blank.map(inWords).join(', ')}.`;
  if (subsite !== '' && !subsite.startsWith(`${site}.`))
    yield `Subsite ${subsite} is not within site ${site}.`;
  yield* dateFaults('date of diagnosis', diagnosedOn);
  if (diagnosedOn !== '' && diagnosedOn < birthDate.slice(0, diagnosedOn.length))
    yield 'The date of diagnosis is before the date of birth.';
  yield* gradeFaults(tumour, tables);
}

/** Throws a refusal that names every fault. What only an export needs may still be blank. */
export function checkDecision(verdict: Verdict, { identity, tumours }: Form, tables: Tables): void {
  const faults = [
    ...dateFaults('date of birth', identity.birthDate),
    ...dateFaults('date of collection', identity.collectedOn),
    ...dateFaults('date of the report', identity.reportedOn),
    ...(verdict === 'reportable' && tumours.length === 0 ? ['A reportable report needs a tumour.'] : []),
    ...tumours.flatMap((tumour, index) =>
      Array.from(tumourFaults(tumour, verdict, identity, tables), (fault) =>
        tumours.length > 1 ? `Tumour ${index + 1}: ${fault}` : fault,
      ),
    ),
  ];
  if (faults.length > 0) throw new Refusal(faults.join(' '));
}
