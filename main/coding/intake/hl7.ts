// Pathology reports in HL7 v2 ORU^R01 messages, as NAACCR Volume V lays them out.
import type { Identity, Report, Unread } from '../report.ts';
import { messagesOf, type Message, type Segment } from './hl7-messages.ts';
import { ADDENDUM, reportText, WITHDRAWN } from './hl7-text.ts';
import { dateOf, sexOf } from './identity.ts';
import { hasWords, receive, unread } from './received.ts';

/** One patient's orders of one report number: a narrative and its synoptic report come as two OBR. */
interface Case {
  /** The PID, and the segments between it and the first order. */
  readonly patient: readonly Segment[];
  readonly number: string;
  readonly segments: Segment[];
}

/** Table 0203, best first. A Social Security number is never taken for a record number. */
const RECORD_NUMBER_TYPES = ['MR', 'MRN', 'PI', 'PT', ''];

/** The fields that identify someone, by how many of their leading components do. The rest are titles and types. */
const IDENTIFYING: Partial<Record<string, Record<number, number>>> = {
  PID: { 2: 1, 3: 1, 4: 1, 5: 3, 6: 3, 9: 3, 18: 1, 19: 1, 20: 1, 21: 1 },
  NK1: { 2: 3 },
  PV1: { 7: 4, 8: 4, 9: 4, 17: 4, 19: 1 },
  ORC: { 2: 1, 3: 1, 10: 4, 11: 4, 12: 4 },
  OBR: { 2: 1, 3: 1, 10: 4, 16: 4, 28: 4, 32: 4, 33: 4, 34: 4, 35: 4 },
  OBX: { 16: 4, 25: 4 },
  SPM: { 2: 2, 30: 1, 31: 1 },
};

const identifiersOf = (segment: Segment): string[] =>
  Object.entries(IDENTIFYING[segment.name] ?? {}).flatMap(([number, components]) =>
    segment
      .field(Number(number))
      .flatMap((one) => one.slice(0, components).flatMap((parts) => parts.slice(0, 4))),
  );

const named = (segments: readonly Segment[], name: string): Segment[] =>
  segments.filter((segment) => segment.name === name);

function casesOf(segments: readonly Segment[]): Case[] {
  const cases: Case[] = [];
  let patient: Segment[] = [];
  let current: Case | undefined;
  // An ORC belongs to the OBR that follows it.
  let order: Segment[] = [];
  for (const segment of segments) {
    if (segment.name === 'PID') [patient, current, order] = [[segment], undefined, []];
    else if (segment.name === 'ORC') order = [segment];
    else if (segment.name === 'OBR' || (segment.name === 'OBX' && !current)) {
      const own = segment.name === 'OBR' ? segment.value(3) || order.at(0)?.value(3) || segment.value(2) : '';
      const number = own || (current?.number ?? '');
      current = cases.find((other) => other.patient === patient && other.number === number);
      if (!current) cases.push((current = { patient, number, segments: [] }));
      current.segments.push(...order.splice(0), segment);
    } else (current?.segments ?? patient).push(segment);
  }
  return cases;
}

function identityOf({ patient, number, segments }: Case, msh: Segment, warnings: string[]): Identity {
  const all = [...patient, ...segments];
  const first = (name: string, field: number, component?: number): string =>
    named(all, name)
      .map((segment) => segment.value(field, component))
      .find(Boolean) ?? '';
  const numbers = named(patient, 'PID').flatMap((pid) => [3, 2, 4].flatMap((field) => pid.field(field)));
  const record = RECORD_NUMBER_TYPES.flatMap((type) =>
    numbers.filter((parts) => parts[0][0] && (parts.at(4)?.[0] ?? '') === type),
  ).at(0);
  return {
    familyName: first('PID', 5),
    givenName: first('PID', 5, 2),
    birthDate: dateOf(first('PID', 7), 'date of birth (PID-7)', warnings),
    sex: sexOf(first('PID', 8)),
    recordNumber: record?.[0][0] ?? '',
    // A record number is the ordering hospital's, and one laboratory serves many, so the sender comes last.
    facility:
      [first('ORC', 21), record?.at(5)?.[0], record?.at(3)?.[0], msh.value(4), msh.value(4, 2)].find(
        Boolean,
      ) ?? '',
    reportNumber: number,
    collectedOn: dateOf(first('OBR', 7) || first('SPM', 17), 'collection date (OBR-7)', warnings),
    reportedOn: dateOf(first('OBR', 22), 'report date (OBR-22)', warnings),
  };
}

/** By the result statuses, OBR-25 (table 0123) and OBX-11 (table 0085), and by sections that are addenda. */
function kindOf(orders: readonly Segment[], results: readonly Segment[]): Report['kind'] {
  const names = (segment: Segment, field: number): boolean =>
    segment.value(field) === ADDENDUM || /addend/i.test(segment.value(field, 2));
  const addenda = results.filter((obx) => obx.value(11) === 'B' || names(obx, 3));
  // Laboratories also mark an addendum sent alone as C, but it adds to the report and does not replace it.
  if (addenda.length === results.length || (orders.length > 0 && orders.every((obr) => names(obr, 4))))
    return 'addendum';
  if (
    orders.some((obr) => obr.value(25) === 'C') ||
    results.some((obx) => ['C', 'A', ...WITHDRAWN].includes(obx.value(11)))
  )
    return 'correction';
  return addenda.length > 0 || orders.some((obr) => names(obr, 4)) ? 'addendum' : 'original';
}

function reportsOf(message: Message, name: string): (Report | Unread)[] {
  const [msh, ...segments] = message.segments;
  const [fallbackId, where] = [`${name}:${message.line}`, `Message at line ${message.line}`];
  if (msh.value(9) !== 'ORU')
    return [unread(fallbackId, 'It is not a result: its type (MSH-9) is not ORU^R01.', where)];
  const cases = casesOf(segments);
  if (cases.length === 0)
    return [unread(fallbackId, 'The report is empty: it has no OBR or OBX segment.', where)];

  return cases.map((one, place) => {
    const id = one.number || (place > 0 ? `${fallbackId}.${place + 1}` : fallbackId);
    const [orders, results] = [named(one.segments, 'OBR'), named(one.segments, 'OBX')];
    const statuses = orders.map((obr) => obr.value(25));
    if (statuses.length > 0 && statuses.every((status) => status === 'X'))
      return unread(id, 'The laboratory cancelled this order (OBR-25 is X).', where);
    const warnings = [...message.warnings];
    if (statuses.some((status) => ['P', 'R', 'A'].includes(status)))
      warnings.push('The laboratory marks this report as preliminary or partial (OBR-25).');

    const text = reportText(one.segments, warnings);
    if (!hasWords(text) && results.some((obx) => WITHDRAWN.includes(obx.value(11))))
      return unread(
        id,
        'The laboratory withdrew this report (OBX-11 is D or W). Check any earlier version.',
        where,
      );
    if (!hasWords(text) && warnings.length > 0)
      return unread(id, `The report is empty: it has no text. ${warnings.join(' ')}`, where);
    const identity = identityOf(one, msh, warnings);
    const identifiers = [...one.patient, ...one.segments].flatMap(identifiersOf);
    return receive(
      { id, text, identity, identifiers, kind: kindOf(orders, results), warnings: [...new Set(warnings)] },
      where,
    );
  });
}

export async function* readHl7(pieces: AsyncIterable<string>, name: string): AsyncGenerator<Report | Unread> {
  for await (const message of messagesOf(pieces, name))
    yield* 'reason' in message ? [message] : reportsOf(message, name);
}
