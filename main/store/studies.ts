// Reads: studies as the window shows them.
import { group, groups } from 'd3-array';
import { rank, type ScoredFinding } from '../screening/findings.ts';
import type { Database } from './database.ts';
import type { Result } from './jobs.ts';

export type Status = Result['status'] | 'waiting';

export interface Instance {
  readonly hash: string;
  readonly fileName: string;
  readonly view: string;
  readonly status: Status;
  readonly reason: string | null;
  readonly pack: string | null;
  readonly findings: readonly ScoredFinding[];
}

export interface Study {
  readonly id: string;
  readonly patientName: string;
  readonly patientId: string | null;
  readonly sex: string;
  readonly age: number | null;
  readonly date: string;
  readonly accession: string;
  readonly description: string;
  readonly sample: boolean;
  readonly receivedAt: string;
  readonly status: Status;
  readonly instances: readonly Instance[];
  /** Ranked. Each finding has its highest score among the images, and names that image. */
  readonly findings: readonly (ScoredFinding & { readonly instance: string })[];
}

/** A study takes the first of these that any of its images has. */
const PRECEDENCE: readonly Status[] = ['waiting', 'screened', 'refused', 'not-screened'];

async function instancesOf(db: Database, studies: readonly string[]): Promise<Map<string, Instance[]>> {
  const rows = await db
    .selectFrom('instance')
    .leftJoin('result', 'result.instance', 'instance.hash')
    .leftJoin('job', 'job.instance', 'instance.hash')
    .select([
      'study',
      'hash',
      'file_name',
      'view',
      'status',
      'reason',
      'pack',
      'findings',
      'job.instance as job',
    ])
    .where('study', 'in', studies)
    .orderBy('received_at')
    .orderBy('hash')
    .orderBy('number', 'desc')
    .execute();
  const instances = groups(rows, ({ hash }) => hash).map(([, [row]]) => ({
    study: row.study,
    hash: row.hash,
    fileName: row.file_name,
    view: row.view,
    status: row.job === null && row.status !== null ? row.status : ('waiting' as const),
    reason: row.job === null ? row.reason : null,
    pack: row.pack,
    findings: JSON.parse(row.findings ?? '[]') as ScoredFinding[],
  }));
  return group(instances, ({ study }) => study);
}

function highestFindings(instances: readonly Instance[]): Study['findings'] {
  const all = instances.flatMap(({ hash, findings }) =>
    findings.map((finding) => ({ ...finding, instance: hash })),
  );
  // Images screened by different packs have different operating points, and a flag must not be outscored.
  return rank(groups(all, ({ name }) => name).map(([, scores]) => rank(scores)[0]));
}

/** A page of studies, newest first, or the one with this `id`. */
export async function readStudies(
  db: Database,
  which: { limit: number; offset: number } | { id: string },
): Promise<Study[]> {
  const all = db
    .selectFrom('study')
    .innerJoin('patient', 'patient.id', 'study.patient')
    .select(['study.id', 'sex', 'age', 'date', 'accession', 'description', 'sample'])
    .select(['patient_name as patientName', 'patient_id as patientId', 'received_at as receivedAt']);
  const rows = await (
    'id' in which
      ? all.where('study.id', '=', which.id)
      : all.orderBy('received_at', 'desc').orderBy('study.id', 'desc').limit(which.limit).offset(which.offset)
  ).execute();
  const byStudy = await instancesOf(
    db,
    rows.map(({ id }) => id),
  );
  return rows.map((row) => {
    const instances = byStudy.get(row.id) ?? [];
    const status =
      PRECEDENCE.find((status) => instances.some((instance) => instance.status === status)) ?? 'waiting';
    return { ...row, sample: row.sample === 1, status, instances, findings: highestFindings(instances) };
  });
}

export async function countRows(
  db: Database,
  table: 'study' | 'job' | 'report' | 'report_job',
): Promise<number> {
  const { count } = await db
    .selectFrom(table)
    .select(db.fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();
  return count;
}

export const hasInstance = async (db: Database, hash: string): Promise<boolean> =>
  (await db.selectFrom('instance').select('hash').where('hash', '=', hash).executeTakeFirst()) !== undefined;
