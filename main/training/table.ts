// CSV files as people and spreadsheets save them.
import { readFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { messageOf, Refusal } from '../refusal.ts';

const SEPARATORS = [',', ';', '\t', '|'];
/** How far down a header is looked for, below a title or a spreadsheet's `sep=` line. */
const TITLE_ROWS = 30;
const LONGEST_NAME = 80;
const MAX_TABLE_BYTES = 500e6;
/** Papa's fast mode begins by splitting the whole text into lines. */
const ROW_BY_ROW = { fastMode: false };

/** A name without the case, spaces and punctuation that differ between one file and the next. */
export const keyOf = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** With a point or a comma. NaN for a blank. */
export const numberOf = (cell: string): number =>
  cell ? Number(cell.normalize('NFKC').replace(',', '.').replace('−', '-')) : NaN;

export interface Table {
  readonly header: readonly string[];
  /** Parses the text anew, and keeps no row: all their cells would take ten times its memory. Rows are numbered as in a spreadsheet. */
  eachRow(visit: (cells: readonly string[], number: number) => void): void;
  /** The place of the first of these columns that the table has. */
  column(names: readonly string[]): number | undefined;
}

/** Something that was left out, and why. */
export interface Problem {
  readonly file: string;
  readonly reason: string;
}

const couldBeName = (cell: string): boolean => cell.length <= LONGEST_NAME && /[^\d.-]/.test(cell);

/** Tells a header row by its having one of the `anchor` columns, and at least `width` columns in all. */
export function headerTest(anchor: readonly string[], width = 2): (cells: readonly string[]) => boolean {
  const keys = anchor.map(keyOf);
  return (cells) =>
    cells.length >= width && cells.some((cell) => couldBeName(cell) && keys.includes(keyOf(cell)));
}

/** The separator under which one of the first rows is a header. Lines must end in line feeds. */
export const separatorOf = (
  lines: string,
  isHeader: (cells: readonly string[]) => boolean,
): string | undefined =>
  SEPARATORS.find((delimiter) =>
    Papa.parse<string[]>(lines, { ...ROW_BY_ROW, delimiter, preview: TITLE_ROWS }).data.some(isHeader),
  );

export function headerOf(cells: readonly string[]): Omit<Table, 'eachRow'> {
  const header = cells.map((cell) => cell.trim());
  const keys = header.map(keyOf);
  const repeated = header.find((_, place) => keys[place] && keys.indexOf(keys[place]) !== place);
  if (repeated) throw new Refusal(`The header has the column "${repeated}" twice.`);
  return {
    header,
    column: (names) => names.map((name) => keys.indexOf(keyOf(name))).find((place) => place >= 0),
  };
}

/** The header is the first row, under any separator, that has one of the `anchor` columns and another. */
export function parseTable(text: string, anchor: readonly string[]): Table {
  const isHeader = headerTest(anchor);
  const lines = text.replace(/\r\n?/g, '\n');
  const delimiter = separatorOf(lines, isHeader);
  if (!delimiter)
    throw new Refusal(
      `No header row has a column named "${anchor.join('" or "')}". The file must be CSV, in UTF-8.`,
    );

  const config = { ...ROW_BY_ROW, delimiter };
  const top = Papa.parse<string[]>(lines, { ...config, preview: TITLE_ROWS }).data;
  const start = top.findIndex(isHeader);
  return {
    ...headerOf(top[start]),
    eachRow(visit) {
      let number = 0;
      Papa.parse<string[]>(lines, {
        ...config,
        step({ data, errors }) {
          number++;
          if (errors.some(({ code }) => code === 'MissingQuotes'))
            throw new Refusal(`Row ${number} opens a quotation mark that is never closed.`);
          const cells = data.map((cell) => cell.trim());
          if (number > start + 1 && cells.some(Boolean) && !isHeader(cells)) visit(cells, number);
        },
      });
    },
  };
}

/** Gives the text of a CSV file, gzipped or not, to `parse`, and puts the file's name on any refusal. */
export async function readCsv<Result>(path: string, parse: (text: string) => Result): Promise<Result> {
  try {
    const bytes = await readFile(path);
    return parse(
      new TextDecoder().decode(
        /\.gz$/i.test(path) ? gunzipSync(bytes, { maxOutputLength: MAX_TABLE_BYTES }) : bytes,
      ),
    );
  } catch (cause) {
    throw new Refusal(`${path}: ${messageOf(cause)}`, { cause });
  }
}

/** Reads each row. One that `read` refuses becomes a problem, and the rest go on. */
export function readRows<Item>(
  table: Table,
  file: string,
  read: (cell: (place: number) => string) => Item,
): { items: Item[]; problems: Problem[] } {
  const items: Item[] = [];
  const problems: Problem[] = [];
  table.eachRow((cells, number) => {
    try {
      if (cells.slice(table.header.length).some(Boolean))
        throw new Refusal('it has more cells than the header');
      items.push(read((place) => cells.at(place) ?? ''));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problems.push({ file, reason: `Row ${number} is left out: ${error.message}.` });
    }
  });
  return { items, problems };
}
