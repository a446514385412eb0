import type { Kysely } from 'kysely';
import type { Tables } from '../schema.ts';
import { forbidUpdates, key, refersTo, required } from './constraints.ts';

export async function up(db: Kysely<Tables>): Promise<void> {
  await db.schema
    .createTable('patient')
    .addColumn('id', 'text', key)
    .addColumn('issuer', 'text', required)
    .addColumn('patient_id', 'text')
    .addUniqueConstraint('patient_identity', ['issuer', 'patient_id'])
    .execute();

  await db.schema
    .createTable('study')
    .addColumn('id', 'text', key)
    .addColumn('patient', 'text', refersTo('patient.id'))
    .addColumn('uid', 'text', required)
    .addColumn('patient_name', 'text', required)
    .addColumn('birth_date', 'text', required)
    .addColumn('sex', 'text', required)
    .addColumn('age', 'real')
    .addColumn('date', 'text', required)
    .addColumn('accession', 'text', required)
    .addColumn('description', 'text', required)
    .addColumn('sample', 'integer', required)
    .addColumn('received_at', 'text', required)
    .execute();
  await db.schema.createIndex('study_by_uid').on('study').column('uid').execute();
  await db.schema.createIndex('study_by_arrival').on('study').columns(['received_at', 'id']).execute();

  await db.schema
    .createTable('instance')
    .addColumn('hash', 'text', key)
    .addColumn('study', 'text', refersTo('study.id'))
    .addColumn('file_name', 'text', required)
    .addColumn('uid', 'text', required)
    .addColumn('series_uid', 'text', required)
    .addColumn('view', 'text', required)
    .addColumn('received_at', 'text', required)
    .execute();
  await db.schema.createIndex('instance_by_study').on('instance').column('study').execute();

  await db.schema
    .createTable('job')
    .addColumn('instance', 'text', (column) => key(column).references('instance.hash'))
    .addColumn('bulk', 'integer', required)
    .addColumn('created_at', 'text', required)
    .execute();
  await db.schema.createIndex('job_by_turn').on('job').columns(['bulk', 'created_at']).execute();

  await db.schema
    .createTable('result')
    .addColumn('instance', 'text', refersTo('instance.hash'))
    .addColumn('number', 'integer', required)
    .addColumn('pack', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('reason', 'text')
    .addColumn('findings', 'text', required)
    .addColumn('created_at', 'text', required)
    .addPrimaryKeyConstraint('result_key', ['instance', 'number'])
    .execute();

  await db.schema
    .createTable('decision')
    .addColumn('id', 'text', key)
    .addColumn('study', 'text', refersTo('study.id'))
    .addColumn('actor', 'text', required)
    .addColumn('kind', 'text', required)
    .addColumn('detail', 'text', required)
    .addColumn('created_at', 'text', required)
    .execute();

  await forbidUpdates(db, ['result', 'decision']);
}
