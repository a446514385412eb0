// From bytes to text and lines, a piece at a time, so that memory does not grow with the file.
import { MAX_REPORT_CHARACTERS } from '../report.ts';

/** Room for the longest report with every character escaped. No reader holds more for one record. */
export const MAX_RECORD_CHARACTERS = 8 * MAX_REPORT_CHARACTERS;

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** UTF-8 text, with a line feed for every line end and no byte order mark, even where files were joined. */
export async function* textOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let afterReturn = false;
  for await (const chunk of chunks) {
    const piece = decoder.decode(chunk, { stream: true });
    if (!piece) continue;
    yield withLineFeeds(afterReturn && piece.startsWith('\n') ? piece.slice(1) : piece).replaceAll(
      '\uFEFF',
      '',
    );
    afterReturn = piece.endsWith('\r');
  }
  yield decoder.decode();
}

export interface Line {
  readonly number: number;
  /** Cut short once it is over MAX_RECORD_CHARACTERS. */
  readonly text: string;
}

export async function* linesOf(pieces: AsyncIterable<string>): AsyncGenerator<Line> {
  let number = 0;
  let open = '';
  for await (const piece of pieces) {
    const [first, ...rest] = piece.split('\n');
    if (open.length <= MAX_RECORD_CHARACTERS) open += first;
    for (const next of rest) {
      yield { number: ++number, text: open };
      open = next;
    }
  }
  if (open) yield { number: number + 1, text: open };
}
