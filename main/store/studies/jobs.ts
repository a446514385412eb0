// The durable queue of instances to screen.
import type { ScoredFinding } from '../../screening/findings.ts';
import type { Evidence } from '../../screening/screen-file.ts';
import type { Database } from '../database.ts';
import type { Tables } from '../schema.ts';
import { relist } from './listing.ts';
import { studyOfInstance } from './read.ts';
import { bit } from './schema.ts';

export interface Result {
  readonly pack: string;
  readonly status: Tables['result']['status'];
  readonly reason: string | null;
  readonly findings: readonly ScoredFinding[];
  readonly evidence?: Evidence;
}

export async function enqueue(db: Database, instance: string, bulk: boolean): Promise<void> {
  await db
    .insertInto('job')
    .values({ instance, bulk: bit(bulk), created_at: new Date().toISOString() })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** A study that arrives live no longer waits with the bulk that it was first part of. */
export async function makeLive(db: Database, study: string): Promise<void> {
  const instances = db.selectFrom('instance').select('hash').where('study', '=', study);
  await db.updateTable('job').set({ bulk: 0 }).where('instance', 'in', instances).execute();
}

/** An unread STAT study goes first, and live arrivals go ahead of bulk imports. */
export async function nextJob(db: Database): Promise<string | undefined> {
  const stat = db
    .selectFrom('worklist')
    .select('study')
    .where((row) => row.and({ state: 'unread', stat: 1, status: 'waiting' }));
  const ofStat = db.selectFrom('instance').select('hash').where('study', 'in', stat);
  const first = db.selectFrom('job').select('instance').orderBy('bulk').orderBy('created_at').limit(1);
  const job =
    (await first.where('instance', 'in', ofStat).executeTakeFirst()) ?? (await first.executeTakeFirst());
  return job?.instance;
}

export const latestResult = (
  db: Database,
  instance: string,
): Promise<Pick<Tables['result'], 'number' | 'status' | 'pack'> | undefined> =>
  db
    .selectFrom('result')
    .select(['number', 'status', 'pack'])
    .where('instance', '=', instance)
    .orderBy('number', 'desc')
    .executeTakeFirst();

export async function keepEvidence(
  db: Database,
  instance: string,
  pack: string,
  evidence: Evidence,
): Promise<void> {
  const { buffer, byteOffset, byteLength } = evidence.features;
  const features = Buffer.from(buffer, byteOffset, byteLength);
  const row = { pack, explanation: JSON.stringify(evidence.explanation), features };
  await db
    .insertInto('evidence')
    .values({ instance, ...row })
    .onConflict((conflict) => conflict.column('instance').doUpdateSet(row))
    .execute();
}

export const finishJob = (db: Database, instance: string, { evidence, ...result }: Result): Promise<void> =>
  db.transaction().execute(async (transaction) => {
    const study = await studyOfInstance(transaction, instance);
    if (study === undefined) return; // It was deleted while it was being screened.
    const number = ((await latestResult(transaction, instance))?.number ?? 0) + 1;
    const findings = JSON.stringify(result.findings);
    await transaction
      .insertInto('result')
      .values({ ...result, instance, number, findings, created_at: new Date().toISOString() })
      .execute();
    if (evidence) await keepEvidence(transaction, instance, result.pack, evidence);
    await transaction.deleteFrom('job').where('instance', '=', instance).execute();
    await relist(transaction, [study]);
  });
