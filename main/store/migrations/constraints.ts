// Released migrations are written with these, so what each does must never change.
import { sql, type ColumnDefinitionBuilder as Column, type Kysely } from 'kysely';
import type { Tables } from '../schema.ts';

export const required = (column: Column): Column => column.notNull();
export const key = (column: Column): Column => column.primaryKey().notNull();
export const refersTo =
  (target: string) =>
  (column: Column): Column =>
    column.notNull().references(target);

/** The only statement in the migrations that is SQLite's own. */
export async function forbidUpdates(db: Kysely<Tables>, tables: readonly (keyof Tables)[]): Promise<void> {
  for (const table of tables)
    await sql`create trigger ${sql.id(`${table}_is_append_only`)} before update on ${sql.table(table)}
      begin select raise(abort, 'append-only'); end`.execute(db);
}
