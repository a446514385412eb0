import { randomBinomial, randomLcg } from 'd3-random';
import { afterEach, expect, test, vi } from 'vitest';
import { proportion } from '../../../models/metrics/proportion.ts';
import { driftOf, expectedShare } from '../../../main/monitoring/drift.ts';
import { createMonitor } from '../../../main/monitoring/monitor.ts';
import { lastArrival, stalls } from '../../../main/monitoring/stalls.ts';
import { Settings } from '../../../main/settings/schema.ts';
import { reassign } from '../../../main/store/studies/decisions.ts';
import { finishJob } from '../../../main/store/studies/jobs.ts';
import { memoryStore } from '../store/studies.ts';

const MASS = {
  name: 'Mass',
  prevalence: 0.1,
  validation: { positives: 80, sensitivity: 0.5, falsePositiveRate: 0.05 },
};
const PACK = { id: 'p', manifest: { findings: [MASS], validation: { images: 880 } } };
const MARCH = { from: '2026-03-01', to: '2026-03-31' };

/** In local time, as the periods are. */
const at = (time) => vi.setSystemTime(new Date(time));
afterEach(() => vi.useRealTimers());

test("Wilson's interval is that of SciPy", () => {
  expect(proportion(3, 20)).toEqual({
    value: 0.15,
    low: expect.closeTo(0.052369, 5),
    high: expect.closeTo(0.360419, 5),
  });
  expect(proportion(0, 5)).toEqual({
    value: 0,
    low: expect.closeTo(0, 9),
    high: expect.closeTo(0.434482, 5),
  });
});

test('volume, time to result and the share not screened are of the period alone, by scanner', async () => {
  const { db, arrive, finish } = await memoryStore();
  async function study(hash, time, seconds, status, scanner, origin) {
    at(time);
    await arrive(hash, { scanner }, origin);
    at(Date.now() + 1000 * seconds);
    if (status === 'screened') await finish(hash, status, { Mass: 0.9 });
    else if (status)
      await finishJob(db, hash, { pack: 'p', status, reason: `It is ${seconds} pixels wide.`, findings: [] });
  }
  await study('before', '2026-02-28T23:59:59', 1, 'screened', 'A');
  await study('a', '2026-03-01T00:00:00', 2, 'screened', 'A');
  await study('b', '2026-03-01T12:00:00', 4, 'not-screened', 'B');
  await study('c', '2026-03-31T23:59:59', 9, 'refused', 'B');
  await study('waiting', '2026-03-15T10:00:00', 0, null, 'B');
  await study('prior', '2026-03-15T10:00:00', 1, 'screened', 'A', { prior: true });
  await study('after', '2026-04-01T00:00:00', 1, 'screened', 'A');

  const monitor = createMonitor(db);
  const figures = await monitor(MARCH, PACK);
  expect(figures).toMatchObject({
    studies: 4,
    waiting: 1,
    notScreened: { count: 2, total: 3 },
    seconds: { images: 3, median: 4 },
    reasons: [{ reason: 'It is … pixels wide.', studies: 2 }],
    scanners: [
      { name: null, studies: 4, images: 1 },
      { name: 'B', studies: 3, images: 0, drift: [] },
      { name: 'A', studies: 1, images: 1, drift: [{ flagged: 1, meanProbability: 0.9, verdict: 'too few' }] },
    ],
  });
  expect([0, 1, 14, 30].map((day) => figures.series[day].studies)).toEqual([2, 0, 1, 1]);
  const year = await monitor({ from: '2026-01-01', to: '2026-12-31' }, PACK);
  expect([
    year.series.length,
    year.series[0].days,
    year.series.reduce((all, { studies }) => all + studies, 0),
  ]).toEqual([53, 1, 6]);

  await finish('waiting', 'screened', { Mass: 0.1 });
  expect(await monitor(MARCH, PACK)).toMatchObject({ waiting: 0, scanners: [{ images: 2 }, {}, {}] });
  expect((await monitor(MARCH, { ...PACK, id: 'another' })).scanners[0].images).toBe(0);
  await expect(monitor({ from: MARCH.to, to: MARCH.from }, PACK)).rejects.toThrow(
    'first day before its last',
  );
});

test('studies that arrived in one instant are each counted once, in batches between which other work runs', async () => {
  const { db, arrive } = await memoryStore();
  at('2026-03-02T10:00:00');
  for (let number = 0; number < 260; number++) await arrive(`h${number}`);
  let [rows, most] = [0, 0];
  const watched = db.withPlugin({
    transformQuery: ({ node }) => node,
    transformResult({ result }) {
      rows += result.rows.filter((row) => 'hash' in row).length;
      most = Math.max(most, rows);
      setImmediate(() => (rows = 0));
      return result;
    },
  });
  expect([(await createMonitor(watched)(MARCH, PACK)).studies, most]).toEqual([260, 250]);
});

test('agreement is of judged findings, in signatures that hold, against the flags that the reader had', async () => {
  const { db, arrive, finish, sign } = await memoryStore();
  at('2026-03-02T10:00:00');
  async function read(hash, probability, ...signatures) {
    const id = await arrive(hash, { studyUid: hash, patientId: hash });
    await finish(hash, 'screened', { Mass: probability, Edema: 0.9 });
    for (const Mass of signatures) await sign(id, { judgements: Mass ? { Mass } : {} });
  }
  await read('both', 0.9, 'absent', 'present');
  await read('model', 0.9, 'absent');
  await read('neither', 0.1, 'absent');
  await read('missed', 0.1, 'present');
  await read('unjudged', 0.9, null);
  await read('reopened', 0.9, 'present');
  at('2026-03-03T10:00:00');
  await finish('missed', 'screened', { Mass: 0.9 });
  await arrive('late', { studyUid: 'reopened', patientId: 'reopened' });
  expect((await createMonitor(db)(MARCH, PACK)).agreement).toMatchObject([
    {
      name: 'Mass',
      agreed: { count: 2, total: 4 },
      confirmed: { count: 1, total: 2 },
      caught: { count: 1, total: 2 },
    },
  ]);
});

test('a study that was moved to a child counts as not screened, and in neither drift nor agreement', async () => {
  const { db, arrive, finish, sign } = await memoryStore();
  at('2026-03-02T10:00:00');
  const id = await arrive('a', { studyDate: '2026-03-02' });
  await finish('a', 'screened', { Mass: 0.9 });
  const monitor = createMonitor(db);
  async function bornOn(birthDate) {
    await reassign(db, id, { patientName: 'Bo', patientId: birthDate, issuer: '', birthDate, sex: '' });
    await sign(id, { judgements: { Mass: 'absent' } });
    return monitor(MARCH, PACK);
  }
  expect(await bornOn('2020-01-01')).toMatchObject({
    reasons: [{ reason: expect.stringContaining('the model is for adults'), studies: 1 }],
    agreement: [],
    scanners: [{ images: 0, drift: [], notScreened: { count: 1 } }, {}],
  });
  expect(await bornOn('1960-01-01')).toMatchObject({
    reasons: [],
    agreement: [{ agreed: { total: 1 } }],
    scanners: [{ images: 1, drift: [{ flagged: 1 }] }, {}],
  });
});

test('95% of images have their result within the time that is given for that', async () => {
  const { db, arrive, finish } = await memoryStore();
  for (const seconds of [1, 2, 100]) {
    at('2026-03-02T10:00:00');
    await arrive(`h${seconds}`);
    at(Date.now() + 1000 * seconds);
    await finish(`h${seconds}`, 'screened');
  }
  expect((await createMonitor(db)(MARCH, PACK)).seconds).toEqual({ images: 3, median: 2, p95: 100 });
});

test('a pack that was tuned on fewer images than it inherited positives still has a reference', () => {
  const { low, value, high } = expectedShare(MASS, 60);
  expect([0 <= low, low < value, value < high, high <= 1]).toEqual([true, true, true, true]);
});

test('none and all are exactly that in an interval', () => {
  for (let total = 1; total < 200; total++)
    expect([proportion(0, total).low, proportion(total, total).high]).toEqual([0, 1]);
});

test('drift is seldom called by chance, and nearly always when flags double', () => {
  const binomial = randomBinomial.source(randomLcg(0.5));
  const truth = 0.1 * 0.5 + 0.9 * 0.05;
  expect(expectedShare(MASS, 880).value).toBeCloseTo(truth);
  /** Both the pack's validation and the site are samples. */
  function called(share, images) {
    let count = 0;
    for (let run = 0; run < 2000; run++) {
      const validation = {
        positives: 80,
        sensitivity: binomial(80, 0.5)() / 80,
        falsePositiveRate: binomial(800, 0.05)() / 800,
      };
      const sums = new Map([['Mass', { flagged: binomial(images, share)(), probability: 0 }]]);
      const [{ verdict }] = driftOf({ ...PACK.manifest, findings: [{ ...MASS, validation }] }, sums, images);
      if (verdict !== 'no clear change') count++;
    }
    return count / 2000;
  }
  for (const images of [50, 1000, 100_000]) expect(called(truth, images)).toBeLessThan(0.015);
  expect(called(2 * truth, 1000)).toBeGreaterThan(0.95);
  const imported = { ...PACK.manifest, findings: [{ ...MASS, prevalence: null }] };
  expect(driftOf(imported, new Map([['Mass', { flagged: 99, probability: 9 }]]), 99)[0].verdict).toBe(
    'no reference',
  );
});

test('a queue has stalled when work waits and none finishes, and silence is told only if asked for', async () => {
  const { db, arrive, finish } = await memoryStore();
  const warnings = (time, settings = {}, started = '2026-03-01T00:00') =>
    stalls(db, Settings.parse(settings), new Date(started), new Date(`2026-03-02T${time}`));
  expect([await lastArrival(db), await warnings('12:00')]).toEqual([null, []]);
  at('2026-03-02T10:00');
  const study = await arrive('a');
  await arrive('b');
  expect(await warnings('10:04')).toEqual([]);
  expect(await warnings('10:06')).toEqual([expect.stringMatching(/^Screening has stalled.* 6 minutes/)]);
  expect(await warnings('10:06', {}, '2026-03-02T10:05')).toEqual([]);
  at('2026-03-02T10:05');
  await finish('a', 'screened');
  expect(await warnings('10:09')).toEqual([]);
  await finish('b', 'screened');
  expect(await warnings('23:00')).toEqual([]);
  expect(await warnings('12:00', { monitoring: { quietMinutes: 60 } })).toEqual([
    expect.stringMatching(/^No study has arrived for 2 hours/),
  ]);

  await db.insertInto('destination').values({ name: 'PACS', since: '', revision: 0 }).execute();
  await db
    .insertInto('delivery')
    .values({
      study,
      destination: 'PACS',
      edition: 'e',
      signed: 1,
      due_at: new Date().toISOString(),
      attempts: 0,
    })
    .execute();
  const sending = { destinations: [{ name: 'PACS', folder: import.meta.dirname }] };
  expect(await warnings('10:09', sending)).toEqual([]);
  expect(await warnings('10:11', sending)).toEqual([expect.stringMatching(/^Sending to PACS has stalled/)]);
});
