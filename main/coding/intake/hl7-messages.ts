// The syntax of HL7 v2 (version 2.5.1, chapter 2): batches, messages, segments, fields and escapes.
import type { Unread } from '../report.ts';
import { TOO_LONG, unread } from './received.ts';
import { linesOf, MAX_RECORD_CHARACTERS, type Line } from './text.ts';

export interface Segment {
  readonly name: string;
  /** The count of its last field. */
  readonly length: number;
  /** A field's repetitions, each a list of components, each a list of subcomponents. Fields count from 1. */
  field(number: number): string[][][];
  /** The first subcomponent of a component of the first repetition. */
  value(number: number, component?: number): string;
  /** A field of free text. Repetitions are lines, and a ^ or & that the sender did not escape is kept. */
  text(number: number): string;
}

export interface Message {
  readonly line: number;
  readonly segments: readonly Segment[];
  readonly warnings: readonly string[];
}

const HEADER = /^(MSH|FHS|BHS)([^\w\s])[^\w\s]{2}/;
/** MLLP's framing bytes, and the <CR> that NAACCR Volume V prints for a segment's end. */
// eslint-disable-next-line no-control-regex
const FRAMING = /\x0b(?=(?:MSH|FHS|BHS)\W)|\x1c|\x1a|<CR>\s*(?=[A-Z][A-Z\d]{2}[^\w\s]|$)/;

const unframed = (line: string): string[] => line.split(FRAMING).filter((part) => part.trim());

export const isHl7 = (head: string): boolean =>
  head.split('\n', 30).some((line) => unframed(line).some((part) => HEADER.test(part.trimStart())));

/** Parses the segments of a message whose first is `header`, by the delimiters in its MSH-1 and MSH-2. */
function parserOf(header: string): (line: string) => Segment {
  const separator = header[3];
  const [component, repetition, escape = '\\', subcomponent = '&'] = header.split(separator)[1];
  const literals = new Map(
    Object.entries({ F: separator, S: component, R: repetition, E: escape, T: subcomponent }),
  );
  const mark = `\\u${escape.charCodeAt(0).toString(16).padStart(4, '0')}`;
  // Section 2.7. An escape character that starts none of these is one that the sender forgot to escape.
  const sequence = new RegExp(
    String.raw`${mark}([FSRETHN]|X(?:[\dA-Fa-f]{2})+|\.(?:br|sp|ce|fi|nf|in|ti|sk) ?[+-]?\d*)${mark}`,
    'g',
  );
  const meaningOf = (code: string): string => {
    if (code.startsWith('X')) return Buffer.from(code.slice(1), 'hex').toString();
    if (/^\.(br|sp|ce)/.test(code)) return '\n';
    return literals.get(code) ?? (/^\.(in|ti|sk)/.test(code) ? ' ' : '');
  };
  // Two quotation marks are HL7's null.
  const decoded = (raw: string): string =>
    raw === '""' ? '' : raw.replace(sequence, (_, code: string) => meaningOf(code));

  return (line) => {
    const fields = line.split(separator);
    if (fields[0] === 'MSH') fields.splice(1, 0, separator);
    const repetitions = (number: number): string[] => (fields.at(number) ?? '').split(repetition);
    const field = (number: number): string[][][] =>
      repetitions(number).map((one) =>
        one.split(component).map((part) => part.split(subcomponent).map((raw) => decoded(raw).trim())),
      );
    return {
      name: fields[0],
      length: fields.length - 1,
      field,
      value: (number, place = 1) => field(number)[0].at(place - 1)?.[0] ?? '',
      text: (number) => repetitions(number).map(decoded).join('\n'),
    };
  };
}

/** The field in which each kind of segment has its free text. */
const TEXT_FIELD = new Map([
  ['OBX', 5],
  ['NTE', 3],
]);

function messageOf(lines: readonly Line[]): Message {
  const header = lines[0].text;
  const separator = header[3];
  const parse = parserOf(header);
  const segments: string[] = [];
  const warnings: string[] = [];
  let open = false;
  for (const { number, text } of lines) {
    const last = segments.length - 1;
    const isSegment =
      /^[A-Z][A-Z\d]{2}$/.test(text.trimStart().split(separator, 1)[0]) && text.includes(separator);
    // Section 2.10.2: ADD carries on the segment before it.
    if (text.startsWith(`ADD${separator}`)) segments[last] += text.slice(4);
    else if (isSegment) {
      const segment = parse(text.trimStart());
      open = segment.length === TEXT_FIELD.get(segment.name);
      segments.push(text.trimStart());
    } else if (open) {
      // Some laboratories send the line breaks of a text as they are.
      segments[last] += `\n${text}`;
      open = !text.includes(separator);
    } else {
      warnings.push(`Line ${number} is not an HL7 segment, and is read as a note.`);
      segments.push(['NTE', '', '', text.replaceAll(separator, ' ')].join(separator));
    }
  }
  return { line: lines[0].number, segments: segments.map(parse), warnings };
}

export async function* messagesOf(
  pieces: AsyncIterable<string>,
  name: string,
): AsyncGenerator<Message | Unread> {
  let lines: Line[] = [];
  let length = 0;
  let inBatch = 0;
  function* finish(): Generator<Message | Unread> {
    if (lines.length === 0) return;
    const [{ number, text }] = lines;
    const refusal = (reason: string): Unread => unread(`${name}:${number}`, reason, `Line ${number}`);
    if (!text.startsWith('MSH') || !HEADER.test(text))
      yield refusal('An HL7 message must start with an MSH segment that gives its delimiters.');
    else yield length > MAX_RECORD_CHARACTERS ? refusal(TOO_LONG) : messageOf(lines);
    [lines, length] = [[], 0];
  }

  for await (const { number, text: line } of linesOf(pieces))
    for (const text of unframed(line)) {
      const boundary = /^\s*(MSH|FHS|BHS|BTS|FTS)(?:[^\w\s](\d*)|\s*$)/.exec(text);
      if (boundary) yield* finish();
      const [, kind = '', count = ''] = boundary ?? [];
      if (kind === 'MSH') inBatch++;
      if (kind === 'BTS' && Number(count) > inBatch)
        yield unread(
          `${name}:${number}`,
          `The batch should have ${count} messages, but has ${inBatch}. Ask for it again.`,
          `Line ${number}`,
        );
      if (kind && kind !== 'MSH') inBatch = 0;
      else {
        if (length <= MAX_RECORD_CHARACTERS) lines.push({ number, text: kind ? text.trimStart() : text });
        length += text.length;
      }
    }
  yield* finish();
}
