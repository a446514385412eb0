// Which patients train, which calibrate, and which are held out for the comparison.
import { groups } from 'd3-array';
import { sha256 } from '../../models/packs/folder.ts';
import type { Database } from '../store/database.ts';
import type { CaseRow, Role } from '../store/tuning/schema.ts';
import { patientKey } from '../training/labels.ts';

const ROWS_AT_ONCE = 1000;

/** Of every five patients. Never change it: the held-out patients of one round must be those of the next. */
const DEAL: readonly Role[] = ['comparison', 'calibration', 'training', 'training', 'training'];

export interface Usable extends Pick<CaseRow, 'patient' | 'study' | 'report'> {
  readonly keys: readonly string[];
}

/** The issuer is left out, so that a label file names the same patient as the store. Namesakes only share a role. */
export const patientDigest = (id: string): string => sha256(patientKey(id.trim()));

export const dealt = (patient: string): Role => DEAL[parseInt(patient.slice(0, 8), 16) % DEAL.length];

/**
 * A patient keeps the role of every case that is or was theirs, and otherwise takes one from their ID. One who
 * would have two, because a study was reassigned or a file has two owners, is left out of all three.
 */
export async function dealRoles<Item extends Usable>(
  db: Database,
  cases: readonly Item[],
): Promise<Record<Role | 'mixed', Item[]>> {
  const recorded = await db
    .selectFrom('tuning_case')
    .leftJoin('study', 'study.id', 'tuning_case.study')
    .leftJoin('patient', 'patient.id', 'study.patient')
    .select(['key', 'role', 'tuning_case.patient', 'report', 'patient.id as row', 'patient.patient_id as id'])
    .execute();
  const roles = new Map<string, Set<Role>>();
  const give = (holder: string, role: Role): void =>
    void roles.set(holder, new Set(roles.get(holder)).add(role));
  const rolesOf = (...holders: readonly string[]): Role[] => [
    ...new Set(holders.flatMap((holder) => [...(roles.get(holder) ?? [])])),
  ];
  for (const { key, role, patient, report, row, id } of recorded) {
    give(key, role);
    give(patient, role);
    // An addendum changes a report's key, and a registrar may change its patient too.
    if (report !== null) give(report, role);
    if (row !== null) give(patientDigest(id ?? row), role);
  }

  const patients = groups(cases, ({ patient }) => patient).map(([patient, own]) => {
    const keys = own.flatMap((item) => item.keys);
    const known = rolesOf(patient, ...keys, ...own.flatMap(({ report }) => report ?? []));
    return { own, keys, claims: known.length > 0 ? known : [dealt(patient)] };
  });
  for (const { keys, claims } of patients)
    if (claims.length === 1) for (const key of keys) give(key, claims[0]);
  const sorted: Record<Role | 'mixed', Item[]> = { training: [], calibration: [], comparison: [], mixed: [] };
  for (const { own, keys, claims } of patients)
    sorted[claims.length > 1 || rolesOf(...keys).length > 1 ? 'mixed' : claims[0]].push(...own);
  return sorted;
}

export const recordRoles = (db: Database, used: Readonly<Record<Role, readonly Usable[]>>): Promise<void> =>
  db.transaction().execute(async (transaction) => {
    const rows = Object.entries(used).flatMap(([role, cases]) =>
      cases.flatMap(({ keys, patient, study, report }) =>
        keys.map((key) => ({ key, patient, study, report, role: role as Role })),
      ),
    );
    for (let from = 0; from < rows.length; from += ROWS_AT_ONCE)
      await transaction
        .insertInto('tuning_case')
        .values(rows.slice(from, from + ROWS_AT_ONCE))
        .onConflict((conflict) =>
          conflict.columns(['key', 'patient']).doUpdateSet(({ fn }) => ({
            study: fn.coalesce('excluded.study', 'tuning_case.study'),
            report: fn.coalesce('excluded.report', 'tuning_case.report'),
          })),
        )
        .execute();
  });
