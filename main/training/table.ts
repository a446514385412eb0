// CSV files as people and spreadsheets save them.
import { readFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { messageOf, Refusal } from '../refusal.ts';

const SEPARATORS = [',', ';', '\t', '|'];
/** How far down a header is looked for, below a title or a spreadsheet's `sep=` line. */
const TITLE_ROWS = 30;
const MAX_TABLE_BYTES = 500e6;

/** A name without the case, spaces and punctuation that differ between one file and the next. */
export const keyOf = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** With a point or a comma. NaN for a blank. */
export const numberOf = (cell: string): number =>
  cell ? Number(cell.normalize('NFKC').replace(',', '.')) : NaN;

export interface Row {
  /** As a spreadsheet numbers it. */
  readonly number: number;
  readonly cells: readonly string[];
}

export interface Table {
  readonly header: readonly string[];
  readonly rows: readonly Row[];
  /** The place of the first of these columns that the table has. */
  column(names: readonly string[]): number | undefined;
}

/** Something that was left out, and why. */
export interface Problem {
  readonly file: string;
  readonly reason: string;
}

/** The header is the first row, under any separator, that has one of the `anchor` columns and another. */
export function parseTable(text: string, anchor: readonly string[]): Table {
  const isHeader = (cells: readonly string[]): boolean =>
    cells.length > 1 && cells.some((cell) => anchor.some((name) => keyOf(name) === keyOf(cell)));
  const lines = text.replace(/\r\n?/g, '\n');
  const delimiter = SEPARATORS.find((delimiter) =>
    Papa.parse<string[]>(lines, { delimiter, preview: TITLE_ROWS }).data.some(isHeader),
  );
  if (!delimiter)
    throw new Refusal(
      `No header row has a column named "${anchor.join('" or "')}". The file must be CSV, in UTF-8.`,
    );

  const { data, errors } = Papa.parse<string[]>(lines, { delimiter });
  const unclosed = errors.find(({ code }) => code === 'MissingQuotes');
  if (unclosed)
    throw new Refusal(`Row ${(unclosed.row ?? 0) + 1} opens a quotation mark that is never closed.`);
  const start = data.findIndex(isHeader);
  const header = data[start].map((cell) => cell.trim());
  const keys = header.map(keyOf);
  const repeated = header.find((_, place) => keys[place] && keys.indexOf(keys[place]) !== place);
  if (repeated) throw new Refusal(`The header has the column "${repeated}" twice.`);

  return {
    header,
    rows: data
      .map((cells, index) => ({ number: index + 1, cells: cells.map((cell) => cell.trim()) }))
      .filter(({ number, cells }) => number > start + 1 && cells.some(Boolean) && !isHeader(cells)),
    column: (names) => names.map((name) => keys.indexOf(keyOf(name))).find((place) => place >= 0),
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
  { header, rows }: Table,
  file: string,
  read: (cell: (place: number) => string) => Item,
): { items: Item[]; problems: Problem[] } {
  const items: Item[] = [];
  const problems: Problem[] = [];
  for (const { number, cells } of rows) {
    try {
      if (cells.slice(header.length).some(Boolean)) throw new Refusal('it has more cells than the header');
      items.push(read((place) => cells.at(place) ?? ''));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problems.push({ file, reason: `Row ${number} is left out: ${error.message}.` });
    }
  }
  return { items, problems };
}
