// Writes: a report's arrival, as a new report, a new version or a resend.
import { randomUUID } from 'node:crypto';
import type { Report } from '../../coding/report.ts';
import { isResend, matchKey, samePatient, sentIdentity } from '../../coding/versions.ts';
import type { Database } from '../database.ts';
import { nextEntry, readVersions, type Version } from './history.ts';
import { enqueueReport } from './jobs.ts';
import { summarise } from './summaries.ts';

export interface Source {
  readonly fileName: string;
  readonly fileHash: string | null;
  readonly bulk: boolean;
}

export interface Arrived {
  readonly id: string;
  readonly status: 'imported' | 'revised' | 'repeated';
}

async function reportFor(db: Database, sent: Report): Promise<{ id: string; versions: Version[] }> {
  const key = matchKey(sent);
  const known = await db
    .selectFrom('report')
    .select('id')
    .where('match_key', '=', key)
    .orderBy('turn')
    .execute();
  const matches = [];
  for (const { id } of known) {
    const versions = await readVersions(db, id);
    if (samePatient(sent.identity, sentIdentity(versions))) matches.push({ id, versions });
  }
  // An arrival that would fit two patients joins neither.
  const match = matches.length === 1 ? matches[0] : matches.find(({ versions }) => isResend(sent, versions));
  if (match) return match;

  const id = randomUUID();
  const { last } = await db
    .selectFrom('report')
    .select(({ fn }) => fn.max<number | null>('turn').as('last'))
    .executeTakeFirstOrThrow();
  await db
    .insertInto('report')
    .values({ id, turn: (last ?? 0) + 1, match_key: key })
    .execute();
  return { id, versions: [] };
}

async function recordReport(db: Database, sent: Report, source: Source): Promise<Arrived> {
  const { id, versions } = await reportFor(db, sent);
  if (isResend(sent, versions)) return { id, status: 'repeated' };
  await db
    .insertInto('report_version')
    .values({
      ...(await nextEntry(db, 'report_version', id)),
      kind: sent.kind,
      source_id: sent.id,
      file_name: source.fileName,
      file_hash: source.fileHash,
      identity: JSON.stringify(sent.identity),
      identifiers: JSON.stringify(sent.identifiers),
      warnings: JSON.stringify(sent.warnings),
      text: sent.text,
    })
    .execute();
  await enqueueReport(db, id, source.bulk);
  await summarise(db, id);
  return { id, status: versions.length > 0 ? 'revised' : 'imported' };
}

export const recordReports = (db: Database, reports: readonly Report[], source: Source): Promise<Arrived[]> =>
  db.transaction().execute(async (transaction) => {
    const arrived = [];
    for (const report of reports) arrived.push(await recordReport(transaction, report, source));
    return arrived;
  });
