// The rows of a CSV file as it streams in. A wrong quotation mark must not join two patients' reports.
import Papa from 'papaparse';
import { Refusal } from '../../refusal.ts';
import { MAX_RECORD_CHARACTERS } from './text.ts';

export interface StreamedRow {
  /** As a spreadsheet numbers it. */
  readonly number: number;
  readonly cells: readonly string[];
  /** For a row with a wrong quotation mark, the count of lines that are lost with it; else 0. */
  readonly lostLines: number;
}

interface Span {
  readonly cells: string[];
  readonly start: number;
  readonly end: number;
  readonly broken: boolean;
}

/** The rows of `text` up to the first broken one, or up to `most`. */
function spansOf(text: string, delimiter: string, most = Infinity): Span[] {
  const spans: Span[] = [];
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    fastMode: false,
    step({ data, errors, meta }, parser) {
      spans.push({ cells: data, start: spans.at(-1)?.end ?? 0, end: meta.cursor, broken: errors.length > 0 });
      if (errors.length > 0 || spans.length === most) parser.abort();
    },
  });
  return spans;
}

/**
 * Where a broken row ends. An unclosed quotation swallows lines up to the end of the next quoted cell, so the last
 * row that it took is given back if it stands alone. An unquoted line could be a piece of the broken report.
 */
function endOf(broken: Span, text: string, delimiter: string, width: number): number {
  const quote = text.indexOf('"', broken.start);
  let lineEnd = text.indexOf('\n', quote);
  while (lineEnd >= 0 && lineEnd < broken.end) {
    const start = lineEnd + 1;
    lineEnd = text.indexOf('\n', start);
    const line = text.slice(start, lineEnd < 0 ? undefined : lineEnd);
    if (!line.startsWith('"') && !line.includes(`${delimiter}"`)) continue;
    const row = spansOf(text.slice(start), delimiter, 1).at(0);
    if (row && !row.broken && row.cells.length === width) return start;
  }
  return broken.end;
}

/** A slice keeps its whole parent string alive, and callers keep IDs for the length of a corpus. */
const detached = (cell: string): string =>
  cell.length > 12 && cell.length < 200 ? structuredClone(cell) : cell;

export async function* rowsOf(pieces: AsyncIterable<string>, delimiter: string): AsyncGenerator<StreamedRow> {
  let text = '';
  let number = 0;
  let width = 0;

  function* take(atEnd: boolean): Generator<StreamedRow> {
    for (let more = true; more && text;) {
      const spans = spansOf(text, delimiter);
      let taken = 0;
      for (const span of spans) {
        // The last row may go on in the next piece.
        more = atEnd || span.end < text.length;
        if (!more) break;
        taken = span.broken ? endOf(span, text, delimiter, width) : span.end;
        if (!span.broken) width = Math.max(width, span.cells.length);
        const lostLines = span.broken ? text.slice(span.start, taken).trimEnd().split('\n').length : 0;
        yield { number: ++number, cells: span.cells.map(detached), lostLines };
      }
      text = text.slice(taken);
    }
  }

  // Waiting until an unfinished row has doubled keeps the time linear in its length.
  let unfinished = 0;
  for await (const piece of pieces) {
    text += piece;
    if (text.length < 2 * unfinished) continue;
    yield* take(false);
    unfinished = text.length;
    if (unfinished > MAX_RECORD_CHARACTERS)
      throw new Refusal(
        `Row ${number + 1} is far too long for a report, or opens a quotation mark that is never closed. The rest of the file is not read.`,
      );
  }
  yield* take(true);
}
