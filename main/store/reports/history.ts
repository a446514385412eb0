// Reads: one report, with all that has happened to it.
import { isDeepStrictEqual } from 'node:util';
import type { Coding, Form, State, Verdict } from '../../coding/decision.ts';
import type { Identity, Report } from '../../coding/report.ts';
import { currentParts, currentText, decidedIdentity, sentIdentity } from '../../coding/versions.ts';
import type { Database } from '../database.ts';
import type { ReportTables } from './schema.ts';

export interface Version extends Omit<Report, 'id' | 'labels'> {
  readonly number: number;
  readonly sourceId: string;
  readonly fileName: string;
  readonly receivedAt: string;
}

export interface Step {
  readonly number: number;
  readonly version: number;
  readonly verdict: Verdict | 'undo';
  readonly actor: string;
  readonly decidedAt: string;
}

export interface Decision extends Step, Form {
  readonly verdict: Verdict;
}

export interface StoredReport {
  readonly id: string;
  readonly turn: number;
  readonly state: State;
  /** What is coded: the latest text with its addenda. */
  readonly text: string;
  /** What the reader left blank or assumed in that text's sources. */
  readonly warnings: readonly string[];
  readonly identity: Identity;
  readonly versions: readonly Version[];
  /** Null until the latest version has been coded. */
  readonly result: {
    readonly pack: string;
    readonly coding: Coding | null;
    readonly reason: string | null;
  } | null;
  /** The one that stands. In a reopened report it is about an earlier version. */
  readonly decision: Decision | null;
  /** Every decision and undo, oldest first. */
  readonly steps: readonly Step[];
  /** The last export. It is `current` if it says what the report says now. */
  readonly exported: { readonly at: string; readonly current: boolean } | null;
}

export async function readVersions(db: Database, id: string): Promise<Version[]> {
  const rows = await db
    .selectFrom('report_version')
    .select(['number', 'kind', 'text', 'identity', 'identifiers', 'warnings'])
    .select(['source_id as sourceId', 'file_name as fileName', 'created_at as receivedAt'])
    .where('report', '=', id)
    .orderBy('number')
    .execute();
  return rows.map((row) => ({
    ...row,
    identity: JSON.parse(row.identity) as Identity,
    identifiers: JSON.parse(row.identifiers) as string[],
    warnings: JSON.parse(row.warnings) as string[],
  }));
}

type DecisionRow = ReportTables['report_decision'];

const stepOf = ({ number, version, verdict, actor, created_at }: DecisionRow): Step => ({
  number,
  version,
  verdict,
  actor,
  decidedAt: created_at,
});

function standing(rows: readonly DecisionRow[]): Decision | null {
  const stack: Decision[] = [];
  for (const row of rows)
    if (row.verdict === 'undo' || row.form === null) stack.pop();
    else stack.push({ ...stepOf(row), ...(JSON.parse(row.form) as Form), verdict: row.verdict });
  return stack.at(-1) ?? null;
}

const substance = (decision: Decision | null): unknown =>
  decision && [decision.version, decision.verdict, decision.identity, decision.tumours];

export async function readReport(db: Database, id: string): Promise<StoredReport | undefined> {
  const report = await db.selectFrom('report').select('turn').where('id', '=', id).executeTakeFirst();
  if (!report) return undefined;
  const versions = await readVersions(db, id);
  const rows = await db
    .selectFrom('report_decision')
    .selectAll()
    .where('report', '=', id)
    .orderBy('number')
    .execute();
  const result = await db
    .selectFrom('report_result')
    .select(['pack', 'coding', 'reason'])
    .where('report', '=', id)
    .where('version', '=', versions.length)
    .orderBy('number', 'desc')
    .executeTakeFirst();
  const sent = await db
    .selectFrom('report_export')
    .select(['decision', 'created_at'])
    .where('report', '=', id)
    .orderBy('number', 'desc')
    .executeTakeFirst();

  const decision = standing(rows);
  const reopened = decision !== null && decision.version < versions.length;
  const asExported = standing(rows.slice(0, sent?.decision ?? 0));
  return {
    id,
    turn: report.turn,
    state: reopened ? 'reopened' : (decision?.verdict ?? 'undecided'),
    text: currentText(versions),
    warnings: currentParts(versions).flatMap(({ warnings }) => warnings),
    identity: decision
      ? decidedIdentity(decision.identity, decision.version, versions)
      : sentIdentity(versions),
    versions,
    result: result ? { ...result, coding: JSON.parse(result.coding ?? 'null') as Coding | null } : null,
    decision,
    steps: rows.map(stepOf),
    exported: sent
      ? {
          at: sent.created_at,
          current: !reopened && isDeepStrictEqual(substance(asExported), substance(decision)),
        }
      : null,
  };
}

/** The columns that open the next row of one of a report's append-only tables. */
export async function nextEntry(
  db: Database,
  table: 'report_version' | 'report_result' | 'report_decision' | 'report_export',
  report: string,
): Promise<{ report: string; number: number; created_at: string }> {
  const { last } = await db
    .selectFrom(table)
    .select(({ fn }) => fn.max<number | null>('number').as('last'))
    .where('report', '=', report)
    .executeTakeFirstOrThrow();
  return { report, number: (last ?? 0) + 1, created_at: new Date().toISOString() };
}
