// Label files: NIH's form, with a list of findings in one column, or CheXpert's or a plain one, with a column for each.
import { greatest, groups } from 'd3-array';
import type { Case } from '../../models/cxr/cases.ts';
import { Refusal } from '../refusal.ts';
import { DEMOGRAPHIC_COLUMNS, demographicsIn } from './demographics.ts';
import { keyOf, numberOf, parseTable, readCsv, readRows, type Problem, type Table } from './table.ts';

export const IMAGE_COLUMN = ['Image Index', 'Image', 'File', 'File name', 'Path'];
const PATIENT_COLUMN = ['Patient ID', 'Patient'];
const LIST_COLUMN = ['Finding Labels', 'Findings', 'Labels'];
const NO_FINDING = keyOf('No Finding');
const KNOWN_COLUMNS = [
  ...IMAGE_COLUMN,
  ...PATIENT_COLUMN,
  ...LIST_COLUMN,
  ...DEMOGRAPHIC_COLUMNS,
  ...['', 'Fold', 'Split'],
  // The rest of NIH's header.
  ...['Follow-up', 'OriginalImage[Width', 'Height]', 'OriginalImagePixelSpacing[x', 'y]'],
].map(keyOf);
/** These are findings even where they are mostly or wholly blank. */
const CHEXPERT_FINDINGS = [
  ...['No Finding', 'Enlarged Cardiomediastinum', 'Cardiomegaly', 'Lung Opacity', 'Lung Lesion', 'Edema'],
  ...['Consolidation', 'Pneumonia', 'Atelectasis', 'Pneumothorax', 'Pleural Effusion', 'Pleural Other'],
  ...['Fracture', 'Support Devices'],
].map(keyOf);
const PATIENT_FOLDER = /(?:^|[\\/])(patient\d+)[\\/]/i;

const READINGS = { absent: 0, present: 1, unknown: NaN };
export type Reading = keyof typeof READINGS;

/** How to read a −1 and an empty cell. Both are absent in CheXpert's form, and otherwise refused, unless given. */
export interface Doubts {
  readonly uncertain?: Reading;
  readonly blank?: Reading;
}

export interface LabelledImage extends Case {
  readonly image: string;
}

export interface Labels {
  readonly form: 'NIH' | 'CheXpert' | 'plain';
  readonly findings: readonly string[];
  readonly cases: readonly LabelledImage[];
  readonly problems: readonly Problem[];
  /** Columns that are neither a finding nor anything else that Hilum knows. */
  readonly unknownColumns: readonly string[];
  /** How many rows were passed over as lateral views. */
  readonly laterals: number;
}

/** How a form of file names its findings, and says which of them a row has. */
interface Form {
  readonly findings: string[];
  labelsOf(cell: (place: number) => string): number[];
}

const alphabetically = new Intl.Collator('en').compare;

function listForm(table: Table, place: number): Form {
  const namesIn = (list: string): string[] =>
    list
      .split(/[|;,]/)
      .map((name) => name.trim())
      .filter(keyOf);
  const mentions = new Map<string, number>();
  table.eachRow((cells) => {
    for (const name of namesIn(cells.at(place) ?? '')) mentions.set(name, (mentions.get(name) ?? 0) + 1);
  });
  const findings = groups(mentions, ([name]) => keyOf(name))
    .filter(([key]) => key !== NO_FINDING)
    .map(([, spellings]) => greatest(spellings, ([, uses]) => uses)?.[0] ?? '')
    .sort(alphabetically);
  const keys = findings.map(keyOf);
  return {
    findings,
    labelsOf(cell) {
      const present = namesIn(cell(place)).map(keyOf);
      if (present.length === 0) throw new Refusal('it has no label (write "No Finding" where there is none)');
      if (present.includes(NO_FINDING) && present.length > 1)
        throw new Refusal('it has both "No Finding" and a finding');
      return keys.map((key) => Number(present.includes(key)));
    },
  };
}

function binaryOf(cell: string): number | undefined {
  if (/^(true|yes|y)$/i.test(cell)) return 1;
  if (/^(false|no|n)$/i.test(cell)) return 0;
  return [0, 1].find((label) => label === numberOf(cell));
}

function columnForm(table: Table, reserved: readonly string[], { uncertain, blank }: Doubts): Form {
  const { header } = table;
  // By majority, so that one mistyped cell costs its row and not the whole finding.
  const votes = header.map(() => 0);
  const candidates = [...header.keys()].filter((place) => !reserved.includes(keyOf(header[place])));
  table.eachRow((cells) => {
    for (const place of candidates) {
      const cell = cells.at(place);
      if (cell)
        votes[place] += /^[-−]?[01]([.,]0+)?(\s|$)/.test(cell) || binaryOf(cell) !== undefined ? 1 : -1;
    }
  });
  const places = candidates.filter(
    (place) => votes[place] > 0 || (blank && CHEXPERT_FINDINGS.includes(keyOf(header[place]))),
  );
  places.sort((a, b) => alphabetically(header[a], header[b]));
  const doubtful = (cell: string): Reading | undefined =>
    cell === '' ? blank : numberOf(cell) === -1 ? uncertain : undefined;
  return {
    findings: places.map((place) => header[place]),
    labelsOf: (cell) =>
      places.map((place) => {
        const reading = doubtful(cell(place));
        const label = reading ? READINGS[reading] : binaryOf(cell(place));
        if (label === undefined) throw new Refusal(`${header[place]} is "${cell(place)}", not 0 or 1`);
        return label;
      }),
  };
}

/** Spreadsheets turn 007 into 7 or 7.0, and one patient must not end up on both sides of a split. */
export const patientKey = (id: string): string => id.toLowerCase().replace(/^0*(\d+)([.,]0+)?$/, '$1');

function formOf(table: Table, inFolders: boolean, doubts: Doubts): Form & Pick<Labels, 'form'> {
  const listAt = table.column(LIST_COLUMN);
  if (listAt !== undefined) return { form: 'NIH', ...listForm(table, listAt) };
  if (!inFolders && table.column(['Frontal/Lateral']) === undefined)
    return { form: 'plain', ...columnForm(table, [...KNOWN_COLUMNS, NO_FINDING], doubts) };
  // A blank is a finding that the report did not mention.
  const { uncertain = 'absent', blank = 'absent' } = doubts;
  return { form: 'CheXpert', ...columnForm(table, KNOWN_COLUMNS, { uncertain, blank }) };
}

export function parseLabels(text: string, file: string, doubts: Doubts = {}): Labels {
  const table = parseTable(text, IMAGE_COLUMN);
  const [imageAt = 0, patientAt] = [IMAGE_COLUMN, PATIENT_COLUMN].map((names) => table.column(names));
  const seen = { row: false, patient: patientAt !== undefined };
  table.eachRow((cells) => {
    seen.row = true;
    seen.patient ||= PATIENT_FOLDER.test(cells.at(imageAt) ?? '');
  });
  if (!seen.row) throw new Refusal('There are no rows below the header.');
  if (!seen.patient) throw new Refusal('There is no "Patient ID" column, which splits and intervals need.');
  const form = formOf(table, patientAt === undefined, doubts);
  if (form.findings.length === 0)
    throw new Refusal(
      'There are no findings: give a "Finding Labels" column, or a column of 0 and 1 for each.',
    );

  const demographics = demographicsIn(table);
  // Most rows share their labels with many others, so each set is held once.
  const sets = new Map<string, number[]>();
  const { items, problems } = readRows(table, file, (cell): LabelledImage | undefined => {
    const image = cell(imageAt);
    if (!image) throw new Refusal('it names no image');
    const { lateral, sex, age, view } = demographics(cell);
    if (lateral || /view\d+_lateral\.\w+$/i.test(image)) return undefined;
    const patient = patientAt === undefined ? PATIENT_FOLDER.exec(image)?.[1] : cell(patientAt);
    if (!patient) throw new Refusal('it names no patient');
    const read = form.labelsOf(cell);
    const key = read.join('');
    const labels = sets.get(key) ?? read;
    sets.set(key, labels);
    return { image, patient: patientKey(patient), labels, sex, age, view };
  });
  const frontal = items.filter((item) => item !== undefined);
  const byImage = new Map<string, LabelledImage>();
  const disputed = new Set<string>();
  for (const item of frontal) {
    const first = byImage.get(item.image);
    if (!first) byImage.set(item.image, item);
    else if (first.patient !== item.patient || first.labels !== item.labels) disputed.add(item.image);
  }
  for (const image of disputed)
    problems.push({ file, reason: `${image} is left out: it is in several rows that disagree.` });
  const cases = [...byImage.values()].filter(({ image }) => !disputed.has(image));
  if (cases.length === 0)
    throw new Refusal(`No row can be used. ${problems.at(0)?.reason ?? 'They are all lateral views.'}`);
  const known = [...KNOWN_COLUMNS, NO_FINDING, ...(form.form === 'NIH' ? [] : form.findings.map(keyOf))];
  return {
    form: form.form,
    findings: form.findings,
    cases,
    problems,
    unknownColumns: table.header.filter((name) => !known.includes(keyOf(name))),
    laterals: items.length - frontal.length,
  };
}

export const readLabels = (path: string, doubts?: Doubts): Promise<Labels> =>
  readCsv(path, (text) => parseLabels(text, path, doubts));

/** What was passed over in a label file, though nothing is wrong with it. */
export const passedOver = ({ unknownColumns, laterals }: Labels): string[] => [
  ...(unknownColumns.length > 0
    ? [`These columns are not findings, and are ignored: ${unknownColumns.join(', ')}.`]
    : []),
  ...(laterals > 0 ? [`Lateral views are left out: ${laterals}.`] : []),
];

/** CheXpert's name for what NIH calls Effusion. */
export const sameAs = (name: string): string => keyOf(name).replace(/^pleuraleffusion$/, 'effusion');

/** Where `name` is among `findings`, whatever its case or punctuation; −1 if it is not. */
export const placeOf = (name: string, findings: readonly string[]): number =>
  [keyOf, sameAs].map((key) => findings.map(key).indexOf(key(name))).find((place) => place >= 0) ?? -1;

/** The cases with only the labels at `places`, in that order. Those that shared a set of labels still do. */
export function withLabels<Item extends Case>(cases: readonly Item[], places: readonly number[]): Item[] {
  const sets = new Map<Case['labels'], number[]>();
  return cases.map((item) => {
    const labels = sets.get(item.labels) ?? places.map((place) => item.labels[place]);
    sets.set(item.labels, labels);
    return { ...item, labels };
  });
}
