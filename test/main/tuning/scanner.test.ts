import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { median, range } from 'd3-array';
import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { BUNDLED_PACK, SAMPLE_IMAGE } from '../../../main/locations.ts';
import { cachedFile, candidateFolder, featureKey, tuningCache } from '../../../main/tuning/folders.ts';
import { witnessesOf } from '../../../main/tuning/witnesses.ts';
import { openJournal } from '../../../main/tuning/worker/journal.ts';
import { tuneScreening } from '../../../main/tuning/worker/screening.ts';
import { createScreener } from '../../../models/cxr/screener.ts';
import { matchScanner, sampleOf } from '../../../models/cxr/tuning/scanner.ts';
import { useThreads } from '../../../models/engine/onnx.ts';
import { readPack, writePack } from '../../../models/packs/pack.ts';
import { scratch } from '../../samples.ts';

// Passes this small gain nothing from threads, which would wait on the other tests'.
useThreads(1);

const SIZE = 96;
const files = scratch(afterAll);
const bundled = await readPack(BUNDLED_PACK);
const names = bundled.manifest.findings.map(({ name }) => name);

/** Dark windows of the sample. They go straight into the run's cache, so no picture is checked. */
const whole = await sharp(readFileSync(SAMPLE_IMAGE)).resize(160, 160).extractChannel(0).raw().toBuffer();
const squares = range(64).map((index) =>
  Uint8Array.from({ length: SIZE ** 2 }, (_, i) => {
    const [y, x] = [Math.floor(i / SIZE) + 9 * (index % 8), (i % SIZE) + 9 * Math.floor(index / 8)];
    return whole[160 * y + x] ** 2 / 255;
  }),
);

const folder = files.path('live');
const preprocessing = { ...bundled.manifest.preprocessing, size: SIZE };
const trunks = bundled.trunks.map(({ architecture, weights }) => ({ architecture, weights }));
await writePack(folder, { ...bundled.manifest, preprocessing }, { ...bundled, trunks });
const live = { ...(await readPack(folder)), folder };

/** The labels are `teacher`'s own verdicts, so no pack can beat it. */
async function tune(teacher) {
  const data = files.path(teacher === live ? 'worse' : 'better');
  mkdirSync(tuningCache(data), { recursive: true });
  const [screen, scores] = [await createScreener(teacher, 'cpu'), []];
  for (const square of squares) scores.push((await screen(square)).logits.fusion);
  const medians = names.map((_, place) => median(scores.slice(0, 50), (each) => each[place]));
  const all = squares.map((square, index) => {
    writeFileSync(cachedFile(data, String(index), 'pixels'), square);
    const labels = scores[index].map((score, place) => Number(score > medians[place]));
    return { patient: `P${index}`, labels, images: [{ hash: String(index), path: '' }] };
  });
  const [calibration, training] = [all.slice(0, 50), all.slice(50, 60)];
  const job = {
    data,
    live,
    device: 'cpu',
    depth: 'scanner',
    findings: names,
    cases: { training, calibration, comparison: all.slice(60) },
    witnesses: training,
    prevalence: names.map(() => 0.5),
    learning: names.map(() => false),
    specificity: 0.8,
    corrections: [],
    collections: [],
  };
  const { summary } = await tuneScreening(job, openJournal());
  return { summary, ...(await readPack(candidateFolder(data))) };
}

test('a match to a new scanner is kept, and the training patients prove it too', async () => {
  const teacher = await matchScanner(live, sampleOf(squares.slice(0, 50)), 'cpu', () => undefined);
  const { summary, manifest, heads } = await tune(teacher);
  expect(summary).toMatch(/It is matched to this scanner/);
  expect(manifest).toMatchObject({
    provenance: { depth: 'scanner', training: { studies: 0 } },
    validation: { images: 60 },
    findings: names.map(() => ({ proven: true, validation: { auc: { value: expect.closeTo(1, 1) } } })),
  });
  expect(manifest.preprocessing.tones[64]).toBeGreaterThan(90);
  expect(heads).toEqual(live.heads);
});

test('one that is worse changes no score', async () => {
  const { summary, manifest } = await tune(live);
  expect(summary).toMatch(/was worse on the calibration patients/);
  expect(manifest).toMatchObject({ provenance: { depth: 'recalibrate' }, validation: { images: 50 } });
  expect(featureKey(manifest)).toBe(featureKey(live.manifest));
});

test('training patients prove nothing that may have learnt from them', () => {
  const labelsFor = (origin) => witnessesOf(origin, 1, [{ labels: [1, 1] }], 0).map(({ labels }) => labels);
  expect(labelsFor('bundled')).toEqual([[1, NaN]]);
  expect(['tuned', 'imported', 'command line'].flatMap(labelsFor)).toEqual([]);
});

test('training patients only make up what the calibration patients lack', () => {
  const judged = Array(3000).fill({ labels: [0] });
  const counts = [200, 1999, 2500].map((others) => witnessesOf('bundled', 1, judged, others).length);
  expect(counts).toEqual([1800, 1, 0]);
});
