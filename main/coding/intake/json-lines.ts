// JSON Lines: one object a line, whose keys are read as a CSV file's columns are.
import { Refusal, refused } from '../../refusal.ts';
import type { Report, Unread } from '../report.ts';
import { recordReader, type RecordReader } from './columns.ts';
import { TOO_LONG, unread } from './received.ts';
import { linesOf, MAX_RECORD_CHARACTERS } from './text.ts';

/** Lines that leave out different labels have different keys, and a reader is slow to make. */
const KEPT_READERS = 256;

export const isJsonLines = (head: string): boolean => /^\s*\{\s*"/.test(head);

function objectIn(line: string): object {
  if (line.length > MAX_RECORD_CHARACTERS) throw new Refusal(TOO_LONG);
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    // The parser's own message quotes the report.
    throw new Refusal('It is not valid JSON. Each line must hold one whole object.');
  }
  if (typeof value !== 'object' || !value || Array.isArray(value))
    throw new Refusal('It is not a JSON object with "id" and "text".');
  return value;
}

function cellOf([key, value]: [string, unknown]): string {
  if (typeof value === 'string') return value;
  if (/^text$/i.test(key) && value !== null) throw new Refusal(`"${key}" is not a string.`);
  if (typeof value === 'number') {
    if (Number.isInteger(value) && !Number.isSafeInteger(value))
      throw new Refusal(`"${key}" is a number too long to read exactly. Put it in quotation marks.`);
    return String(value);
  }
  return '';
}

export async function* readJsonLines(
  pieces: AsyncIterable<string>,
  name: string,
): AsyncGenerator<Report | Unread> {
  const readers = new Map<string, RecordReader>();
  const readerOf = (keys: string[]): RecordReader => {
    const signature = keys.join('\n');
    if (readers.size > KEPT_READERS) readers.clear();
    const reader = readers.get(signature) ?? recordReader(keys);
    readers.set(signature, reader);
    return reader;
  };
  const read = (line: string, fallbackId: string, where: string): Report | Unread => {
    let id = fallbackId;
    try {
      const record = objectIn(line);
      if ('id' in record) id = cellOf(['id', record.id]) || id;
      return readerOf(Object.keys(record))(Object.entries(record).map(cellOf), fallbackId, where);
    } catch (error) {
      return unread(id, refused(error).reason, where);
    }
  };

  for await (const { number, text } of linesOf(pieces)) {
    const line = text.trim();
    if (line) yield read(line, `${name}:${number}`, `Line ${number}`);
  }
}
