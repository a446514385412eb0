// The durable queue of instances to screen.
import type { ScoredFinding } from '../screening/findings.ts';
import type { Database } from './database.ts';
import type { Tables } from './schema.ts';

export interface Result {
  readonly pack: string;
  readonly status: Tables['result']['status'];
  readonly reason: string | null;
  readonly findings: readonly ScoredFinding[];
}

export async function enqueue(db: Database, instance: string, bulk: boolean): Promise<void> {
  await db
    .insertInto('job')
    .values({ instance, bulk: bulk ? 1 : 0, created_at: new Date().toISOString() })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Live arrivals go ahead of bulk imports. */
export async function nextJob(db: Database): Promise<string | undefined> {
  const job = await db
    .selectFrom('job')
    .select('instance')
    .orderBy('bulk')
    .orderBy('created_at')
    .limit(1)
    .executeTakeFirst();
  return job?.instance;
}

const latest = (
  db: Database,
  instance: string,
): Promise<Pick<Tables['result'], 'number' | 'status'> | undefined> =>
  db
    .selectFrom('result')
    .select(['number', 'status'])
    .where('instance', '=', instance)
    .orderBy('number', 'desc')
    .executeTakeFirst();

export const latestStatus = async (db: Database, instance: string): Promise<Result['status'] | undefined> =>
  (await latest(db, instance))?.status;

export const finishJob = (db: Database, instance: string, result: Result): Promise<void> =>
  db.transaction().execute(async (transaction) => {
    const number = ((await latest(transaction, instance))?.number ?? 0) + 1;
    const findings = JSON.stringify(result.findings);
    await transaction
      .insertInto('result')
      .values({ ...result, instance, number, findings, created_at: new Date().toISOString() })
      .execute();
    await transaction.deleteFrom('job').where('instance', '=', instance).execute();
  });
