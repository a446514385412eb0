// What happened to the studies that arrived between two times, as sums that can be added up.
import { setImmediate as breathe } from 'node:timers/promises';
import { group } from 'd3-array';
import type { SelectQueryBuilder } from 'kysely';
import type { ScoredFinding } from '../screening/findings.ts';
import type { Database } from '../store/database.ts';
import type { Tables } from '../store/schema.ts';
import { childObjection, type Signing, type State, type Status } from '../store/studies/study.ts';

/** SQLite answers without yielding, so this many studies are the longest that the API waits. */
const BATCH = 250;

export type Sums<Name extends string> = Map<string, Record<Name, number>>;

export interface Tally {
  /** From each image's arrival to its first result. */
  readonly seconds: number[];
  /** By scanner. `images` are those that the pack scored. */
  readonly scanners: Sums<'studies' | 'waiting' | 'notScreened' | 'images'>;
  readonly reasons: Sums<'studies'>;
  /** By finding: who said that it is present. */
  readonly verdicts: Sums<'both' | 'modelOnly' | 'readerOnly' | 'neither'>;
  /** By scanner, then by finding. */
  readonly scores: Map<string, Sums<'flagged' | 'probability'>>;
}

export function add<Name extends string>(sums: Sums<Name>, key: string, more: Record<Name, number>): void {
  const sum = sums.get(key);
  if (!sum) sums.set(key, { ...more });
  else for (const name in more) sum[name] += more[name];
}

export function merged<Name extends string>(all: Iterable<Sums<Name> | undefined>): Sums<Name> {
  const total: Sums<Name> = new Map();
  for (const sums of all) sums?.forEach((sum, key) => add(total, key, sum));
  return total;
}

/** One image with one of its results, if it has any. */
interface Row {
  readonly hash: string;
  readonly scanner: string;
  readonly received: string;
  readonly finished: string | null;
  readonly pack: string | null;
  readonly status: Status | null;
  readonly reason: string | null;
  readonly findings: string | null;
}

const findingsOf = (row?: Row): ScoredFinding[] => JSON.parse(row?.findings ?? '[]') as ScoredFinding[];

/** As the study's readers see it: a child's scores are not shown. */
const withheld = (row: Row, reason: string | null): Row =>
  reason !== null && row.status === 'screened'
    ? { ...row, status: 'not-screened', reason, findings: null }
    : row;

/** Against the flags that stood at signing: a later pack may have learnt from this very signature. */
function countVerdicts(
  { verdicts }: Tally,
  images: readonly Row[][],
  signed: { at: string; detail: string },
): void {
  const { judgements } = JSON.parse(signed.detail) as Signing;
  if (Object.keys(judgements).length === 0) return;
  const shown = images.flatMap((results) =>
    findingsOf(results.findLast(({ finished }) => finished !== null && finished <= signed.at) ?? results[0]),
  );
  for (const [name, scores] of group(shown, (finding) => finding.name)) {
    if (!Object.hasOwn(judgements, name)) continue;
    const [model, reader] = [scores.some(({ flagged }) => flagged), judgements[name] === 'present'];
    add(verdicts, name, {
      both: Number(model && reader),
      modelOnly: Number(model && !reader),
      readerOnly: Number(!model && reader),
      neither: Number(!model && !reader),
    });
  }
}

function countScores({ scanners, scores }: Tally, scored: Row): void {
  add(scanners, scored.scanner, { studies: 0, waiting: 0, notScreened: 0, images: 1 });
  const sums = scores.get(scored.scanner) ?? new Map<string, never>();
  scores.set(scored.scanner, sums);
  for (const { name, flagged, probability } of findingsOf(scored))
    add(sums, name, { flagged: Number(flagged), probability });
}

function countStudy(
  tally: Tally,
  pack: string,
  { state, status }: { state: State; status: Status },
  images: readonly Row[][],
): void {
  const latest = images.flatMap((results) => results.at(-1) ?? []);
  const telling = latest.find((row) => row.status === status) ?? latest[0];
  const notScreened = status === 'not-screened' || status === 'refused';
  add(tally.scanners, telling.scanner, {
    studies: 1,
    waiting: Number(status === 'waiting'),
    notScreened: Number(notScreened),
    images: 0,
  });
  // Reasons that differ only in a size or an age are one reason.
  if (notScreened)
    add(tally.reasons, (telling.reason ?? '').replace(/\b\d+(\.\d+)*\b/g, '…'), { studies: 1 });
  for (const results of images) {
    const { received, finished } = results[0];
    if (finished) tally.seconds.push(Math.max(0, Date.parse(finished) - Date.parse(received)) / 1000);
    const scored = results.findLast((row) => row.pack === pack && row.status === 'screened');
    if (scored && state !== 'rejected') countScores(tally, scored);
  }
}

/** Priors are old studies, fetched for comparison, so they are no part of the day's work. */
export const arrivedBetween = (
  db: Database,
  from: string,
  until: string,
): SelectQueryBuilder<Tables, 'study' | 'worklist', object> =>
  db
    .selectFrom('study')
    .innerJoin('worklist', 'worklist.study', 'study.id')
    .where('received_at', '>=', from)
    .where('received_at', '<', until)
    .where('prior', '=', 0);

export async function tallyOf(db: Database, pack: string, from: string, until: string): Promise<Tally> {
  const tally: Tally = {
    seconds: [],
    scanners: new Map(),
    reasons: new Map(),
    verdicts: new Map(),
    scores: new Map(),
  };
  for (let after = { receivedAt: from, id: '' }; ;) {
    const studies = await arrivedBetween(db, after.receivedAt, until)
      .select(['id', 'received_at as receivedAt', 'state', 'status', 'age', 'birth_date as birthDate'])
      .where((row) => row(row.refTuple('received_at', 'id'), '>', row.tuple(after.receivedAt, after.id)))
      .orderBy('received_at')
      .orderBy('id')
      .limit(BATCH)
      .execute();
    const rows = await db
      .selectFrom('instance')
      .leftJoin('result', 'result.instance', 'instance.hash')
      .select(['study', 'hash', 'scanner', 'received_at as received', 'created_at as finished'])
      .select(['number', 'pack', 'status', 'reason', 'findings'])
      .where(
        'study',
        'in',
        studies.map(({ id }) => id),
      )
      .where('own', '=', 0)
      .execute();
    const signatures = await db
      .selectFrom('decision')
      .select(['study', 'created_at as at', 'detail'])
      .where(
        'study',
        'in',
        studies.flatMap(({ id, state }) => (state === 'signed' ? id : [])),
      )
      .where('kind', '=', 'sign')
      .orderBy('number')
      .execute();
    const imagesOf = group(
      rows.sort((a, b) => (a.number ?? 0) - (b.number ?? 0)),
      ({ study }) => study,
      ({ hash }) => hash,
    );
    const signed = new Map(signatures.map((signature) => [signature.study, signature]));
    for (const study of studies) {
      const [objection, signature] = [childObjection(study), signed.get(study.id)];
      const images = Array.from(imagesOf.get(study.id)?.values() ?? [], (results) =>
        results.map((row) => withheld(row, objection)),
      );
      if (images.length > 0) countStudy(tally, pack, study, images);
      if (signature) countVerdicts(tally, images, signature);
    }
    if (studies.length < BATCH) return tally;
    after = studies[BATCH - 1];
    await breathe();
  }
}
