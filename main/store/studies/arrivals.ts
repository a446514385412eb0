// Writes: a file's arrival, and its turn in the queue.
import { randomUUID } from 'node:crypto';
import type { Header } from '../../dicom/header.ts';
import type { Database } from '../database.ts';
import { fold } from '../search.ts';
import { enqueue, latestResult, makeLive } from './jobs.ts';
import { relist } from './listing.ts';
import { patientFor } from './patients.ts';
import { bit } from './schema.ts';

/** How a file came. */
export interface Origin {
  readonly fileName: string;
  /** It waits behind live arrivals. */
  readonly bulk: boolean;
  readonly sample?: boolean;
  /** It was fetched for comparison, and is nobody's to read. */
  readonly prior?: boolean;
}

export interface Arrival extends Origin {
  readonly hash: string;
  readonly content: string;
  readonly header: Header;
}

/** Case and empty trailing components make no other name (PS3.5 §6.2.1.1). */
const sameName = (a: string, b: string): boolean =>
  fold(a).replace(/[\^= ]+$/, '') === fold(b).replace(/[\^= ]+$/, '');

/** An image joins a study only if the UID and all that names the patient agree, since UIDs do get reused. */
async function knownStudy(db: Database, header: Header): Promise<string | undefined> {
  if (header.studyUid === '') return undefined;
  const claims = await db
    .selectFrom('study')
    .innerJoin('patient', (join) =>
      join.on((row) => row('patient.id', 'in', [row.ref('patient'), row.ref('received_patient')])),
    )
    .select(['study.id', 'patient_name', 'received_name'])
    .where('uid', '=', header.studyUid)
    .where('issuer', '=', header.issuer)
    .where('patient_id', header.patientId ? '=' : 'is', header.patientId || null)
    .execute();
  return claims.find((claim) =>
    [claim.patient_name, claim.received_name].some((name) => sameName(name, header.patientName)),
  )?.id;
}

async function newStudy(db: Database, { header, sample, prior }: Arrival, now: string): Promise<string> {
  const [id, patient] = [randomUUID(), await patientFor(db, header)];
  await db
    .insertInto('study')
    .values({
      id,
      patient,
      uid: header.studyUid,
      patient_name: header.patientName,
      received_patient: patient,
      received_name: header.patientName,
      birth_date: header.birthDate,
      sex: header.sex,
      age: header.age,
      date: header.studyDate,
      time: header.studyTime,
      accession: header.accession,
      description: header.description,
      indication: header.indication,
      stat: bit(header.stat),
      prior: bit(prior ?? false),
      sample: bit(sample ?? false),
      received_at: now,
    })
    .execute();
  return id;
}

/** The instance that this file repeats: by its bytes, or by its data set under other meta information. */
export const knownInstance = (
  db: Database,
  { hash, content, header }: Arrival,
): Promise<{ hash: string; study: string } | undefined> =>
  db
    .selectFrom('instance')
    .select(['hash', 'study'])
    .where((row) =>
      header.instanceUid === ''
        ? row('hash', '=', hash)
        : row('hash', '=', hash).or(row.and({ uid: header.instanceUid, content })),
    )
    .executeTakeFirst();

async function newInstance(db: Database, arrival: Arrival, now: string): Promise<string> {
  const { hash, content, fileName, header } = arrival;
  const study = (await knownStudy(db, header)) ?? (await newStudy(db, arrival, now));
  await db
    .insertInto('instance')
    .values({
      hash,
      content,
      study,
      file_name: fileName,
      uid: header.instanceUid,
      series_uid: header.seriesUid,
      view: header.view,
      scanner: header.scanner,
      own: bit(header.own),
      received_at: now,
    })
    .execute();
  return study;
}

/** Any of a study's images may be the one to carry its order, or to show that it is more than a prior. */
async function learnFrom(
  db: Database,
  id: string,
  { header, prior, bulk }: Arrival,
  now: string,
): Promise<void> {
  const study = db.updateTable('study').where('id', '=', id);
  if (header.stat) await study.set({ stat: 1 }).execute();
  if (header.indication)
    await study.set({ indication: header.indication }).where('indication', '=', '').execute();
  if (prior || header.own) return;
  if (!bulk) await makeLive(db, id);
  await study.set({ prior: 0, received_at: now }).where('prior', '=', 1).execute();
}

/** The same instance twice is one instance. If it failed the first time, it gets another turn. */
export const recordArrival = (
  db: Database,
  arrival: Arrival,
  now = new Date().toISOString(),
): Promise<{ study: string; repeated: boolean }> =>
  db.transaction().execute(async (transaction) => {
    const known = await knownInstance(transaction, arrival);
    const { hash, study } = known ?? { ...arrival, study: await newInstance(transaction, arrival, now) };
    if (!known || (await latestResult(transaction, hash))?.status === 'refused')
      await enqueue(transaction, hash, arrival.bulk);
    await learnFrom(transaction, study, arrival, now);
    await relist(transaction, [study]);
    return { study, repeated: known !== undefined };
  });
