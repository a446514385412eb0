import { expect, test } from 'vitest';
import { Stale } from '../../../main/refusal.ts';
import { decide, reassign } from '../../../main/store/studies/decisions.ts';
import { changedSince } from '../../../main/store/studies/listing.ts';
import { ADA, memoryStore } from './studies.ts';

const BO = { patientName: 'Bo', patientId: 'Q', issuer: 'A', birthDate: '1950-06-01', sex: 'M' };

test('a finding that nobody judged is unknown, unless all others are signed absent', async () => {
  const { arrive, sign } = await memoryStore();
  const id = await arrive('a', ADA);
  const judgements = { Mass: 'present', Fracture: 'present' };
  const partial = await sign(id, { judgements });
  expect([partial.state, partial.signature.judgements, partial.signature.complete]).toEqual([
    'signed',
    judgements,
    false,
  ]);
  const { signature } = await sign(id, { judgements, othersAbsent: true });
  expect([signature.judgements, signature.complete]).toEqual([{ ...judgements, Edema: 'absent' }, true]);
  expect([signature.actor, signature.at]).toEqual([expect.stringMatching(/./), expect.stringMatching(/^2/)]);
});

test("an image that arrives after signing reopens the study; a repeat or Hilum's own result does not", async () => {
  const { arrive, finish, sign, read } = await memoryStore();
  const id = await arrive('a', ADA);
  await sign(id, { judgements: { Mass: 'absent' } });
  await finish('a', 'screened', { Mass: 0.9 });
  await arrive('a', ADA);
  await arrive('result', { ...ADA, own: true });
  expect(await read(id)).toMatchObject({ state: 'signed', signature: { judgements: { Mass: 'absent' } } });
  await arrive('b', ADA, { at: '2999-01-01T00:00:00.000Z' });
  expect(await read(id)).toMatchObject({
    state: 'unread',
    reopened: 'image',
    since: '2999-01-01T00:00:00.000Z',
  });
  expect(await sign(id)).toMatchObject({ state: 'signed', reopened: null });
});

test('nobody signs for an image, or over a signature, that they have not seen', async () => {
  const { arrive, sign } = await memoryStore();
  const id = await arrive('a', ADA);
  await arrive('b', ADA);
  await expect(sign(id, { instances: ['a'] })).rejects.toThrow(Stale);
  await sign(id);
  await expect(sign(id, { replaces: null })).rejects.toThrow(Stale);
});

test('a reassigned study needs a new signature, and its late images follow it', async () => {
  const { db, arrive, sign, read } = await memoryStore();
  const header = { ...ADA, studyDate: '2020-01-01', age: 30 };
  const id = await arrive('a', header);
  await sign(id);
  expect(await reassign(db, id, BO)).toMatchObject({ ...BO, age: 69, state: 'unread', reopened: 'reassign' });
  expect([await arrive('late', header), await arrive('corrected', { ...header, ...BO })]).toEqual([id, id]);
  expect(await read(id)).toMatchObject(BO);
});

test('nobody signs for a patient whom they have not seen', async () => {
  const { db, arrive, sign } = await memoryStore();
  const id = await arrive('a', ADA);
  const first = await reassign(db, id, BO);
  await expect(sign(id, { reassignment: null })).rejects.toThrow(/moved to another patient/);
  const { reassignment } = await reassign(db, id, { ...BO, patientId: 'another' });
  await expect(sign(id, { reassignment: first.reassignment })).rejects.toThrow(Stale);
  expect(await sign(id, { reassignment })).toMatchObject({ state: 'signed' });
});

test('a rejected study cannot be signed, and is restored as it was', async () => {
  const { db, arrive, sign } = await memoryStore();
  const id = await arrive('a', ADA);
  await sign(id);
  const rejected = await decide(db, id, () => ({ kind: 'reject', reason: 'A phantom' }));
  expect(rejected).toMatchObject({ state: 'rejected', rejection: 'A phantom' });
  await expect(sign(id)).rejects.toThrow(/rejected/);
  expect(await decide(db, id, () => ({ kind: 'restore' }))).toMatchObject({
    state: 'signed',
    rejection: null,
  });
});

test('signing takes a flag down', async () => {
  const { db, arrive, sign } = await memoryStore();
  const id = await arrive('a', ADA);
  expect((await decide(db, id, () => ({ kind: 'flag' }))).flagged).toBe(true);
  expect((await sign(id)).flagged).toBe(false);
});

test('whoever follows the changes hears of each one, even to the latest study', async () => {
  const { db, arrive, sign } = await memoryStore();
  const ids = [await arrive('a'), await arrive('b')];
  const changes = await changedSince(db, 0, 10);
  expect(changes.map(({ id }) => id)).toEqual(ids);
  await sign(ids[1]);
  expect(await changedSince(db, changes[1].revision, 10)).toMatchObject([{ id: ids[1] }]);
});

test.each(['2020-01-01', ''])(
  'a study of %j has no scores while it is assigned to a child',
  async (studyDate) => {
    const { db, arrive, finish } = await memoryStore();
    const id = await arrive('a', { ...ADA, studyDate }, { at: '2020-01-02T00:00:00.000Z' });
    await finish('a', 'screened', { Edema: 0.9 });
    expect(await reassign(db, id, { ...BO, birthDate: '2010-01-01' })).toMatchObject({
      status: 'not-screened',
      findings: [],
      instances: [{ reason: expect.stringContaining('under 18'), findings: [] }],
    });
    expect(await db.selectFrom('worklist').select('alerts').execute()).toEqual([{ alerts: '' }]);
    expect(await reassign(db, id, BO)).toMatchObject({ status: 'screened', findings: [{ name: 'Edema' }] });
  },
);
