// Writes: what people did with a study.
import { randomUUID } from 'node:crypto';
import { yearsBetween } from '../../dicom/header.ts';
import { Missing, Refusal, Stale } from '../../refusal.ts';
import { actor } from '../actor.ts';
import type { Database } from '../database.ts';
import { relist } from './listing.ts';
import { patientFor } from './patients.ts';
import { readStudy } from './read.ts';
import { unseenImages, type Decision, type Identity, type Judgements, type Study } from './study.ts';

export async function existingStudy(db: Database, id: string): Promise<Study> {
  const study = await readStudy(db, id);
  if (!study) throw new Missing('There is no such study.');
  return study;
}

/** Stores what `make` decides about the study as it stands, and gives the study as it then is. */
export const decide = (
  db: Database,
  id: string,
  make: (study: Study, transaction: Database) => Decision | Promise<Decision>,
): Promise<Study> =>
  db.transaction().execute(async (transaction) => {
    const { kind, ...detail } = await make(await existingStudy(transaction, id), transaction);
    const earlier = transaction.selectFrom('decision').where('study', '=', id);
    await transaction
      .insertInto('decision')
      .values({
        id: randomUUID(),
        study: id,
        number: earlier.select(transaction.fn.countAll<number>().as('count')),
        actor: actor(),
        kind,
        detail: JSON.stringify(detail),
        created_at: new Date().toISOString(),
      })
      .execute();
    await relist(transaction, [id]);
    return existingStudy(transaction, id);
  });

export interface SignedForm {
  readonly instances: readonly string[];
  /** The ID of the signature that the reader saw, if the study had one. */
  readonly replaces: string | null;
  /** The study's `reassignment` as the reader saw it. Left out, it is not checked. */
  readonly reassignment?: string | null;
  readonly judgements: Judgements;
  readonly othersAbsent: boolean;
}

/** `offered` is the findings that the reader could judge, beyond those that the study has scores for. */
export const sign = (
  db: Database,
  id: string,
  form: SignedForm,
  offered: readonly string[],
): Promise<Study> =>
  decide(db, id, ({ state, instances, findings, signature, reassignment }) => {
    if (state === 'rejected') throw new Refusal('The study was rejected. An admin can restore it.');
    if (form.reassignment !== undefined && form.reassignment !== reassignment)
      throw new Stale('The study has been moved to another patient. Check the patient, and sign again.');
    if (unseenImages(instances, form.instances).length > 0)
      throw new Stale('Another image has arrived for this study. Look at it, and sign again.');
    if (signature && signature.id !== form.replaces)
      throw new Stale(
        `${signature.actor} has signed this study. Look at that signature before replacing it.`,
      );
    const others = form.othersAbsent ? [...offered, ...findings.map(({ name }) => name)] : [];
    return {
      kind: 'sign',
      instances: instances.map(({ hash }) => hash),
      judgements: { ...Object.fromEntries(others.map((name) => [name, 'absent'])), ...form.judgements },
      complete: form.othersAbsent,
    };
  });

/** The files stay as they came. */
export const reassign = (db: Database, id: string, to: Identity): Promise<Study> =>
  decide(db, id, async ({ patientName, patientId, issuer, birthDate, sex, date }, transaction) => {
    await transaction
      .updateTable('study')
      .set({
        patient: await patientFor(transaction, to),
        patient_name: to.patientName,
        birth_date: to.birthDate,
        sex: to.sex,
        age: yearsBetween(to.birthDate, date),
      })
      .where('id', '=', id)
      .execute();
    return { kind: 'reassign', from: { patientName, patientId, issuer, birthDate, sex }, to };
  });
