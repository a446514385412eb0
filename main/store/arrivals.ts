// Writes: a file's arrival, and its turn in the queue.
import { randomUUID } from 'node:crypto';
import type { Header } from '../dicom/header.ts';
import type { Database } from './database.ts';
import { enqueue, latestStatus } from './jobs.ts';

export interface Arrival {
  readonly hash: string;
  readonly fileName: string;
  readonly header: Header;
  readonly bulk: boolean;
  readonly sample: boolean;
}

async function patientFor(db: Database, { issuer, patientId }: Header): Promise<string> {
  const known = await db
    .selectFrom('patient')
    .select('id')
    .where('issuer', '=', issuer)
    .where('patient_id', '=', patientId)
    .executeTakeFirst();
  const id = known?.id ?? randomUUID();
  if (!known)
    await db
      .insertInto('patient')
      .values({ id, issuer, patient_id: patientId || null })
      .execute();
  return id;
}

/** An image joins a study only if the UID and all that names the patient agree, since UIDs do get reused. */
async function studyFor(db: Database, { header, sample }: Arrival, now: string): Promise<string> {
  const known =
    header.studyUid === ''
      ? undefined
      : await db
          .selectFrom('study')
          .innerJoin('patient', 'patient.id', 'study.patient')
          .select('study.id')
          .where('uid', '=', header.studyUid)
          .where('patient_name', '=', header.patientName)
          .where('issuer', '=', header.issuer)
          .where('patient_id', header.patientId ? '=' : 'is', header.patientId || null)
          .executeTakeFirst();
  if (known) return known.id;
  const id = randomUUID();
  await db
    .insertInto('study')
    .values({
      id,
      patient: await patientFor(db, header),
      uid: header.studyUid,
      patient_name: header.patientName,
      birth_date: header.birthDate,
      sex: header.sex,
      age: header.age,
      date: header.studyDate,
      accession: header.accession,
      description: header.description,
      sample: sample ? 1 : 0,
      received_at: now,
    })
    .execute();
  return id;
}

/** The same bytes twice are one instance. If they failed the first time, they get another turn. */
export const recordArrival = (
  db: Database,
  arrival: Arrival,
): Promise<{ study: string; repeated: boolean }> =>
  db.transaction().execute(async (transaction) => {
    const { hash, fileName, header, bulk } = arrival;
    const known = await transaction
      .selectFrom('instance')
      .select('study')
      .where('hash', '=', hash)
      .executeTakeFirst();
    if (known) {
      if ((await latestStatus(transaction, hash)) === 'refused') await enqueue(transaction, hash, bulk);
      return { study: known.study, repeated: true };
    }
    const now = new Date().toISOString();
    const study = await studyFor(transaction, arrival, now);
    await transaction
      .insertInto('instance')
      .values({
        hash,
        study,
        file_name: fileName,
        uid: header.instanceUid,
        series_uid: header.seriesUid,
        view: header.view,
        received_at: now,
      })
      .execute();
    await enqueue(transaction, hash, bulk);
    return { study, repeated: false };
  });
