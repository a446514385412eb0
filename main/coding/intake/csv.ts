// CSV: one report a row, below a header that has a text column.
import { Refusal } from '../../refusal.ts';
import { headerTest, separatorOf } from '../../training/table.ts';
import type { Report, Unread } from '../report.ts';
import { KNOWN_COLUMNS, recordReader, TEXT_COLUMNS, type RecordReader } from './columns.ts';
import { rowsOf } from './csv-rows.ts';
import { unread } from './received.ts';

type HeaderTest = (cells: readonly string[]) => boolean;

const hasKnown = headerTest(KNOWN_COLUMNS);
const hasText = headerTest(TEXT_COLUMNS.flat());
const hasClearText = headerTest(TEXT_COLUMNS.slice(0, 2).flat(), 1);
/** Empty cells do not count, since a spreadsheet pads a title such as "Report" to the table's width. */
const hasTextAndMore: HeaderTest = (cells) => hasText(cells.filter((cell) => cell.trim()));
const isSurelyHeader: HeaderTest = (cells) => hasTextAndMore(cells) && hasKnown(cells);
/** From the surest to the loosest, so that a title such as "Report, March" is not taken for the header. */
const HEADER_TESTS = [isSurelyHeader, hasTextAndMore, hasClearText];

/**
 * Spreadsheets save tab-separated tables as .txt, and a table must not be coded as one report. The vaguer names
 * do not count here, since a report's own letterhead can have "Patient" beside "Pathology report".
 */
export const isTable = (head: string): boolean =>
  separatorOf(head, (cells) => hasClearText(cells) && hasKnown(cells)) !== undefined;

function dialectOf(head: string): { delimiter: string; isHeader: HeaderTest } {
  for (const isHeader of HEADER_TESTS) {
    const delimiter = separatorOf(head, isHeader);
    if (delimiter) return { delimiter, isHeader };
  }
  throw new Refusal(
    'There is no clear text column. Name the column that holds the reports "text", in a header row.',
  );
}

export async function* readCsvReports(
  pieces: AsyncIterable<string>,
  name: string,
  head: string,
): AsyncGenerator<Report | Unread> {
  const { delimiter, isHeader } = dialectOf(head);
  let header: readonly string[] = [];
  let read: RecordReader | undefined;
  for await (const { number, cells, lostLines } of rowsOf(pieces, delimiter)) {
    const [id, where] = [`${name}:${number}`, `Row ${number}`];
    if (lostLines > 0) {
      const others =
        lostLines > 1 ? ` Its ${lostLines} lines are not read, nor any other report in them.` : '';
      yield unread(id, `A quotation mark is not closed, or not doubled.${others}`, where);
    } else if (!read) {
      if (isHeader(cells)) [header, read] = [cells, recordReader(cells)];
    } else if (!cells.some((cell) => cell.trim()) || header.every((cell, place) => cell === cells[place])) {
      continue;
    } else if (cells.slice(header.findLastIndex(Boolean) + 1).some((cell) => cell.trim())) {
      yield unread(id, 'It has more cells than the header. Put the text in quotation marks.', where);
    } else yield read(cells, id, where);
  }
}
