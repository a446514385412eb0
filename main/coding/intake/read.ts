// Reports from a file of any format that Hilum reads. docs/report-formats.md describes each.
import { extname } from 'node:path';
import { MAX_BYTES, messageOf, Refusal, TOO_LARGE } from '../../refusal.ts';
import { MAX_REPORT_CHARACTERS, type Unread, type Report } from '../report.ts';
import { isTable, readCsvReports } from './csv.ts';
import { isHl7 } from './hl7-messages.ts';
import { readHl7 } from './hl7.ts';
import { isJsonLines, readJsonLines } from './json-lines.ts';
import { pdfText } from './pdf.ts';
import { receive, unread } from './received.ts';
import { textOf, withLineFeeds } from './text.ts';

/** How much of a file tells its format, and the most that is decoded at once. */
const CHUNK_BYTES = 2 ** 16;
const FORMATS = 'Hilum reads text, PDF, CSV, JSON Lines and HL7.';

/** Told by their first bytes, read as Latin-1. */
const UNREADABLE: [RegExp, string][] = [
  [/^(\xff\xfe|\xfe\xff|([^\0]\0){8}|(\0[^\0]){8})/, 'The file is in UTF-16. Save it as UTF-8.'],
  [/^\{\\rtf/, 'The file is rich text (RTF). Save it as plain text or PDF.'],
  [/^(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)/i, `The file is XML or a web page. ${FORMATS}`],
  // eslint-disable-next-line no-control-regex
  [/^(PK\x03\x04|\x1f\x8b)/, `The file is an archive, a workbook or a Word document. ${FORMATS}`],
];
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x08\x0e-\x19]/g;

async function* chunksOf(source: AsyncIterable<Uint8Array> | Uint8Array): AsyncGenerator<Uint8Array> {
  try {
    for await (const bytes of source instanceof Uint8Array ? [source] : source)
      for (let start = 0; start < bytes.length; start += CHUNK_BYTES)
        yield bytes.subarray(start, start + CHUNK_BYTES);
  } catch (cause) {
    throw new Refusal(`The file cannot be read: ${messageOf(cause)}`, { cause });
  }
}

/** Takes chunks until it has more than `limit` bytes, and leaves the rest to be read. */
async function take(chunks: AsyncIterator<Uint8Array>, limit: number): Promise<Buffer> {
  const taken: Uint8Array[] = [];
  for (let length = 0; length <= limit;) {
    const next = await chunks.next();
    if (next.done) break;
    taken.push(next.value);
    length += next.value.length;
  }
  return Buffer.concat(taken);
}

async function* joined(start: Uint8Array, rest: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield start;
  yield* rest;
}

async function plainText(pieces: AsyncIterable<string>): Promise<string> {
  let text = '';
  for await (const piece of pieces) if ((text += piece).length > MAX_REPORT_CHARACTERS) break;
  return text;
}

async function* readAny(chunks: AsyncGenerator<Uint8Array>, name: string): AsyncGenerator<Report | Unread> {
  const start = await take(chunks, CHUNK_BYTES);
  const whole = joined(start, chunks);
  const extension = extname(name).toLowerCase();
  const signature = start.toString('latin1', 0, 1024);
  if (/^(\xef\xbb\xbf)?\s*%PDF-/.test(signature) || (extension === '.pdf' && signature.includes('%PDF-'))) {
    const bytes = await take(whole, MAX_BYTES);
    if (bytes.length > MAX_BYTES) throw new Refusal(TOO_LARGE);
    yield receive({ id: name, text: await pdfText(new Uint8Array(bytes)) });
    return;
  }

  const head = withLineFeeds(new TextDecoder().decode(start));
  if (!head.trim()) throw new Refusal('The file is empty.');
  const unreadable = UNREADABLE.find(([pattern]) => pattern.test(signature));
  if (unreadable) throw new Refusal(unreadable[1]);
  // Character recognition leaves a stray control character now and then. In random bytes, one in twelve is.
  if ((head.match(CONTROLS)?.length ?? 0) > 2 + head.length / 50)
    throw new Refusal(`The file is binary, not text. ${FORMATS}`);
  if (extension === '.pdf') throw new Refusal('The file is named .pdf, but is not a PDF.');
  if (/^\s*(\[\s*\{|\{ *\n\s*")/.test(head))
    throw new Refusal('The file is JSON, but not JSON Lines. Write one object on each line.');

  const pieces = textOf(whole);
  if (['.jsonl', '.ndjson', '.json'].includes(extension) || isJsonLines(head))
    yield* readJsonLines(pieces, name);
  else if (['.csv', '.tsv'].includes(extension)) yield* readCsvReports(pieces, name, head);
  else if (extension === '.hl7' || isHl7(head)) yield* readHl7(pieces, name);
  else if (isTable(head)) yield* readCsvReports(pieces, name, head);
  else yield receive({ id: name, text: await plainText(pieces) });
}

/**
 * Each report in a file, and an `Unread` for each part that cannot be read: at least one item, and never an error
 * for bad input. A report's `warnings` are for the user to see.
 */
export async function* readReports(
  source: AsyncIterable<Uint8Array> | Uint8Array,
  name: string,
): AsyncGenerator<Report | Unread> {
  const chunks = chunksOf(source);
  try {
    let empty = true;
    for await (const item of readAny(chunks, name)) {
      empty = false;
      yield item;
    }
    if (empty) yield unread(name, 'The file has no reports in it.');
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    yield unread(name, error.message);
  } finally {
    await chunks.return(undefined);
  }
}

/** Text that could hold several patients' reports is never coded as one. */
export function pastedReport(text: string): Report | Unread {
  const id = 'Pasted text';
  const head = withLineFeeds(text.slice(0, CHUNK_BYTES));
  return isHl7(head) || isJsonLines(head) || isTable(head)
    ? unread(id, 'The text is HL7, JSON Lines or a table. Save it as a file, and import it.')
    : receive({ id, text });
}
