// Makes assets/tables from the reference files that its README credits. sites.csv is written by hand.
// Usage: npx tsx build/make-tables.ts REFERENCE
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { groups } from 'd3-array';
import Papa from 'papaparse';
import { BUNDLED_TABLES } from '../main/coding/tables.ts';

interface Eod {
  readonly schemas: {
    name: string;
    applies_to: { site: string; hist: string }[];
    grade_clin: string;
    grade_path: string;
  }[];
  readonly tables: Record<string, { codes: Record<string, string> }>;
}

const [reference] = process.argv.slice(2);
const textOf = (name: string): Promise<string> => readFile(join(reference, name), 'utf8');
const rowsOf = async (name: string): Promise<string[][]> =>
  Papa.parse<string[]>(await textOf(name), { delimiter: ',', skipEmptyLines: true }).data.slice(1);
const write = (name: string, fields: string[], data: string[][]): Promise<void> =>
  writeFile(join(BUNDLED_TABLES, name), `${Papa.unparse({ fields, data }, { newline: '\n' })}\n`);
const spaced = (ranges: string): string => ranges.replace(/,\s*/g, ' ').replace(/C(\d\d)(\d)/g, 'C$1.$2');

const paired = new Set((await rowsOf('paired-sites.csv')).map(([code]) => code));
await write(
  'subsites.csv',
  ['Code', 'Name', 'Paired'],
  (await rowsOf('topography.csv')).map(([code, name]) => [code, name, paired.has(code) ? 'yes' : 'no']),
);

const labelled = async (field: string, name: string): Promise<string[][]> =>
  (await rowsOf(name)).map((row) => [field, ...row]);
await write(
  'digits.csv',
  ['Field', 'Code', 'Name'],
  [
    ...(await labelled('laterality', 'laterality.csv')),
    ...(await labelled('behavior', 'behavior.csv')),
    ...(await labelled('grade', 'grade-before-2018.csv')),
    ['grade', 'L', 'Low grade'],
    ['grade', 'H', 'High grade'],
  ],
);

const terms = new Map(
  groups(await rowsOf('morphology-terms.csv'), ([histology, behavior]) => `${histology}/${behavior}`),
);
await write(
  'morphologies.csv',
  ['Code', 'Name', 'Synonyms'],
  (await rowsOf('morphology.csv')).map(([code, name]) => [
    code,
    name,
    [...new Set(terms.get(code)?.map(([, , term]) => term))].filter((term) => term !== name).join(' | '),
  ]),
);

await write(
  'likely.csv',
  ['Subsites', 'Morphologies'],
  groups(await rowsOf('site-histology.csv'), ([sites]) => sites).map(([sites, rows]) => [
    spaced(sites),
    [...new Set(rows.map(([, , morphology]) => morphology))].join(' '),
  ]),
);

// Most schemas share their scale with others, so each distinct scale is written once, under a number.
const eod = JSON.parse(await textOf('grade-2018.json')) as Eod;
const scales: string[] = [];
function scaleOf(table: string): string {
  const codes = Object.entries(eod.tables[table].codes)
    .map(([code, name]) => [code, name.trim().replace(/\s*\n\s*/g, '; ')])
    .sort(([a], [b]) => Number(a === '9') - Number(b === '9'));
  const scale = JSON.stringify(codes);
  if (!scales.includes(scale)) scales.push(scale);
  return String(scales.indexOf(scale) + 1);
}
await write(
  'grade-schemas.csv',
  ['Schema', 'Subsites', 'Histologies', 'Clinical', 'Pathological'],
  eod.schemas.flatMap(({ name, applies_to, grade_clin, grade_path }) =>
    groups(applies_to, ({ site, hist }) => site + hist).map(([, [{ site, hist }]]) => [
      name,
      spaced(site),
      spaced(hist),
      scaleOf(grade_clin),
      scaleOf(grade_path),
    ]),
  ),
);
await write(
  'grade-scales.csv',
  ['Scale', 'Code', 'Name'],
  scales.flatMap((scale, place) =>
    (JSON.parse(scale) as string[][]).map((row) => [String(place + 1), ...row]),
  ),
);
