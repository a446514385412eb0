import type { CreateTableBuilder, Kysely } from 'kysely';
import type { Tables } from '../schema.ts';
import { forbidUpdates, key, refersTo, required } from './constraints.ts';

export async function up(db: Kysely<Tables>): Promise<void> {
  const history = (table: string): CreateTableBuilder<string, string> =>
    db.schema
      .createTable(table)
      .addColumn('report', 'text', refersTo('report.id'))
      .addColumn('number', 'integer', required)
      .addColumn('created_at', 'text', required)
      .addPrimaryKeyConstraint(`${table}_key`, ['report', 'number']);

  await db.schema
    .createTable('report')
    .addColumn('id', 'text', key)
    .addColumn('turn', 'integer', (column) => required(column).unique())
    .addColumn('match_key', 'text', required)
    .execute();
  await db.schema.createIndex('report_by_match').on('report').column('match_key').execute();

  await history('report_version')
    .addColumn('kind', 'text', required)
    .addColumn('source_id', 'text', required)
    .addColumn('file_name', 'text', required)
    .addColumn('file_hash', 'text')
    .addColumn('identity', 'text', required)
    .addColumn('identifiers', 'text', required)
    .addColumn('warnings', 'text', required)
    .addColumn('text', 'text', required)
    .execute();

  await db.schema
    .createTable('report_job')
    .addColumn('report', 'text', (column) => key(column).references('report.id'))
    .addColumn('bulk', 'integer', required)
    .addColumn('created_at', 'text', required)
    .execute();
  await db.schema
    .createIndex('report_job_by_turn')
    .on('report_job')
    .columns(['bulk', 'created_at'])
    .execute();

  await history('report_result')
    .addColumn('version', 'integer', required)
    .addColumn('pack', 'text', required)
    .addColumn('coding', 'text')
    .addColumn('reason', 'text')
    .execute();

  await history('report_decision')
    .addColumn('version', 'integer', required)
    .addColumn('actor', 'text', required)
    .addColumn('verdict', 'text', required)
    .addColumn('form', 'text')
    .execute();

  await history('report_export')
    .addColumn('decision', 'integer', required)
    .addColumn('actor', 'text', required)
    .addColumn('format', 'text', required)
    .execute();

  await db.schema
    .createTable('report_summary')
    .addColumn('report', 'text', (column) => key(column).references('report.id'))
    .addColumn('state', 'text', required)
    .addColumn('review', 'integer', required)
    .addColumn('unexported', 'integer', required)
    .addColumn('site', 'text', required)
    .addColumn('line', 'text', required)
    .addColumn('words', 'text', required)
    .execute();
  await db.schema.createIndex('report_by_state').on('report_summary').column('state').execute();

  await forbidUpdates(db, ['report_version', 'report_result', 'report_decision', 'report_export']);
}
