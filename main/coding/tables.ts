// The code tables: CSV files that a site can replace, one by one. docs/report-formats.md gives their columns.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { group, groups } from 'd3-array';
import type { CodeTables } from '../../models/text/code-tables.ts';
import { PACKAGE } from '../locations.ts';
import { messageOf, Refusal } from '../refusal.ts';
import { parseTable, readCsv, readRows } from '../training/table.ts';

export const BUNDLED_TABLES = join(PACKAGE, 'assets/tables');

export interface Named {
  readonly code: string;
  readonly name: string;
}

export interface Tables extends CodeTables {
  /** The valid codes of items 3843 and 3844. Where several schemas could apply, those of them all. */
  grades2018(subsite: string, histology: string): { clinical: Named[]; pathological: Named[] };
}

/** What a column's cells must match, and that in words. */
type Form = readonly [pattern: RegExp, words: string];

const listOf = (item: string, example: string): Form => [
  new RegExp(`^${item}( +${item})*$`),
  `a list such as ${example}`,
];
const ANY: Form = [/^/, ''];
const NAME: Form = [/./, 'a name'];
const CHARACTER: Form = [/^[\dA-Z]$/, 'one digit or capital letter'];
const SUBSITES = listOf(String.raw`C\d\d\.\d(-C\d\d\.\d)?`, 'C50.0-C50.6 C50.9');

const COLUMNS = {
  'sites.csv': { Code: [/^C\d\d$/, 'a site such as C50'], Name: NAME },
  'subsites.csv': {
    Code: [/^C\d\d\.\d$/, 'a subsite such as C50.9'],
    Name: NAME,
    Paired: [/^(yes|no)$/i, 'yes or no'],
  },
  'digits.csv': {
    Field: [/^(laterality|behavior|grade)$/, 'laterality, behavior or grade'],
    Code: CHARACTER,
    Name: NAME,
  },
  'morphologies.csv': { Code: [/^\d{4}\/\d$/, 'a morphology such as 8500/3'], Name: NAME, Synonyms: ANY },
  'likely.csv': { Subsites: SUBSITES, Morphologies: listOf(String.raw`\d{4}/\d`, '8500/2 8500/3') },
  'grade-scales.csv': { Scale: NAME, Code: CHARACTER, Name: NAME },
  'grade-schemas.csv': {
    Schema: NAME,
    Subsites: SUBSITES,
    Histologies: listOf(String.raw`\d{4}(-\d{4})?`, '8000-8700 8982'),
    Clinical: NAME,
    Pathological: NAME,
  },
} satisfies Record<string, Record<string, Form>>;
type File = keyof typeof COLUMNS;
type RowOf<Name extends File> = Record<keyof (typeof COLUMNS)[Name], string>;

/** A table with one bad row is refused whole: a code left out would be called invalid without a word. */
function parseRows<Name extends File>(
  text: string,
  file: Name,
  check: (row: RowOf<Name>) => void,
): RowOf<Name>[] {
  const forms = Object.entries<Form>(COLUMNS[file]);
  const table = parseTable(text, [forms[0][0]]);
  const places = forms.map(([name]) => {
    const place = table.column([name]);
    if (place === undefined) throw new Refusal(`There is no "${name}" column.`);
    return place;
  });
  const { items, problems } = readRows(table, file, (cell) => {
    const entries = forms.map(([name, [pattern, words]], index) => {
      const value = cell(places[index]);
      if (!pattern.test(value)) throw new Refusal(`${name} is "${value.slice(0, 40)}", not ${words}`);
      return [name, value];
    });
    const row = Object.fromEntries(entries) as RowOf<Name>;
    check(row);
    return row;
  });
  if (problems.length > 0) throw new Refusal(problems[0].reason.replace('is left out', 'is wrong'));
  if (items.length === 0) throw new Refusal('There are no rows below the header.');
  return items;
}

/** Codes of one kind have one width, so they sort as text. */
const within = (ranges: string, code: string): boolean =>
  ranges.split(/ +/).some((range) => {
    const [first, last = first] = range.split('-');
    return code.length === first.length && first <= code && code <= last;
  });

const namesOf = (rows: readonly { Code: string; Name: string }[]): Map<string, string> =>
  new Map(rows.map(({ Code, Name }) => [Code, Name]));

/** A histology goes by the name of its malignant form, where it has one. */
const histologiesOf = (morphologies: readonly RowOf<'morphologies.csv'>[]): Map<string, string> =>
  new Map(
    groups(morphologies, ({ Code }) => Code.slice(0, 4)).map(([histology, rows]) => [
      histology,
      (rows.find(({ Code }) => Code.endsWith('/3')) ?? rows[0]).Name,
    ]),
  );

function gradesOf(
  schemas: readonly RowOf<'grade-schemas.csv'>[],
  scales: readonly RowOf<'grade-scales.csv'>[],
  time: 'Clinical' | 'Pathological',
): Named[] {
  const meanings = schemas.flatMap((schema) =>
    scales.filter(({ Scale }) => Scale === schema[time]).map((row) => ({ ...row, schema: schema.Schema })),
  );
  if (meanings.length === 0) return [{ code: '9', name: 'Grade cannot be assessed; Unknown' }];
  const everywhere = new Set(schemas.map(({ Schema }) => Schema)).size;
  const byCode = groups(meanings, ({ Code }) => Code);
  // One scale has an order of its own. Several are sorted, with unknown last.
  if (new Set(meanings.map(({ Scale }) => Scale)).size > 1)
    byCode.sort(([a], [b]) => Number(a === '9') - Number(b === '9') || a.localeCompare(b));
  return byCode.map(([code, rows]) => ({
    code,
    // A meaning that holds in only some of the schemas says in which.
    name: groups(rows, ({ Name }) => Name)
      .map(([name, uses]) => {
        const where = [...new Set(uses.map(({ schema }) => schema))];
        return where.length === everywhere ? name : `${name} (in ${where.join('; ')})`;
      })
      .join(' / '),
  }));
}

async function replacementsIn(folder: string): Promise<Map<string, string>> {
  const names = await readdir(folder).catch((cause: unknown) => {
    throw new Refusal(`The folder of code tables cannot be read: ${messageOf(cause)}`, { cause });
  });
  const tables = names.filter((name) => /^[^.~].*\.csv$/i.test(name));
  const stray = tables.find((name) => !(name.toLowerCase() in COLUMNS));
  if (stray)
    throw new Refusal(`${join(folder, stray)}: A code table is one of ${Object.keys(COLUMNS).join(', ')}.`);
  return new Map(tables.map((name) => [name.toLowerCase(), join(folder, name)]));
}

/** The bundled tables, except that each file in `folder` replaces the one of its name. */
export async function readTables(folder?: string): Promise<Tables> {
  const replacements = folder === undefined ? undefined : await replacementsIn(folder);
  const read = <Name extends File>(
    file: Name,
    check: (row: RowOf<Name>) => void = () => undefined,
  ): Promise<RowOf<Name>[]> =>
    readCsv(replacements?.get(file) ?? join(BUNDLED_TABLES, file), (text) => parseRows(text, file, check));

  const [sites, digits, morphologies, lists, scales] = await Promise.all([
    read('sites.csv').then(namesOf),
    read('digits.csv').then((rows) => group(rows, ({ Field }) => Field)),
    read('morphologies.csv'),
    read('likely.csv'),
    read('grade-scales.csv'),
  ]);
  const subsites = await read('subsites.csv', ({ Code }) => {
    if (!sites.has(Code.slice(0, 3))) throw new Refusal(`sites.csv does not have the site of ${Code}`);
  });
  const schemas = await read('grade-schemas.csv', ({ Clinical, Pathological }) => {
    for (const scale of [Clinical, Pathological])
      if (!scales.some(({ Scale }) => Scale === scale))
        throw new Refusal(`grade-scales.csv has no scale "${scale}"`);
  });
  const digitsOf = (field: string): Map<string, string> => {
    const rows = digits.get(field);
    if (!rows) throw new Refusal(`${replacements?.get('digits.csv') ?? ''}: There are no ${field} codes.`);
    return namesOf(rows);
  };
  const likelyAt = new Map<string, ReadonlySet<string>>();

  return {
    names: {
      site: sites,
      subsite: namesOf(subsites),
      laterality: digitsOf('laterality'),
      histology: histologiesOf(morphologies),
      behavior: digitsOf('behavior'),
      grade: digitsOf('grade'),
    },
    morphologyTerms: new Map(
      morphologies.map(({ Code, Name, Synonyms }) => [
        Code,
        [Name, ...Synonyms.split('|').map((term) => term.trim())].filter(Boolean),
      ]),
    ),
    paired: new Set(subsites.filter(({ Paired }) => /yes/i.test(Paired)).map(({ Code }) => Code)),
    likely(subsite, morphology) {
      const listed =
        likelyAt.get(subsite) ??
        new Set(lists.flatMap((row) => (within(row.Subsites, subsite) ? row.Morphologies.split(/ +/) : [])));
      likelyAt.set(subsite, listed);
      return listed.has(morphology);
    },
    grades2018(subsite, histology) {
      const fitting = schemas.filter(
        ({ Subsites, Histologies }) => within(Subsites, subsite) && within(Histologies, histology),
      );
      return {
        clinical: gradesOf(fitting, scales, 'Clinical'),
        pathological: gradesOf(fitting, scales, 'Pathological'),
      };
    },
  };
}
