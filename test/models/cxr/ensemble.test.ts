import { mean, range } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BUNDLED_PACK } from '../../../main/locations.ts';
import { augment } from '../../../models/cxr/augment.ts';
import { splitByPatient } from '../../../models/cxr/cases.ts';
import { plainAverage } from '../../../models/cxr/ensemble.ts';
import { createExtractor, createScreener } from '../../../models/cxr/screener.ts';
import { standardise } from '../../../models/cxr/standardise.ts';
import { row } from '../../../models/engine/arrays.ts';
import { runOnce } from '../../../models/engine/program.ts';
import { batches, seeded } from '../../../models/engine/random.ts';
import { logit, sigmoid } from '../../../models/metrics/calibration.ts';
import { readPack } from '../../../models/packs/pack.ts';
import { chest } from '../../samples.ts';
import { gap, noise } from '../engine/oracle.ts';

const bundled = await readPack(BUNDLED_PACK);
const pack = { ...bundled, trunks: bundled.trunks.map((trunk) => ({ ...trunk, eightBit: undefined })) };
const square = await chest().resize(320).raw().toBuffer();

test('the plain average is the mean of the probabilities, even at extreme logits', async () => {
  const average = async (logits) =>
    (await runOnce((inputs) => ({ average: plainAverage(inputs.logits) }), { logits }, 'cpu')).average
      .data[0];
  await fc.assert(
    fc.asyncProperty(fc.nat(), async (seed) => {
      const logits = noise([1, 7, 1], seed, -8, 8);
      expect(await average(logits)).toBeCloseTo(logit(mean(logits.data, sigmoid)), 3);
    }),
  );
  expect(await average({ shape: [1, 2, 1], data: Float32Array.of(150, 150) })).toBeCloseTo(150, 3);
});

test.each(['pooled', 'crops'])('%s views are the four corners and the centre', async (views) => {
  const extractor = await createExtractor(pack.trunks, { size: 320, views }, 'cpu');
  const [plain] = await extractor.run(square);
  // A checked patch in the top right corner, with the mean and spread of the picture barely changed.
  const marked = square.map((grey, i) => (i < 320 * 20 && i % 320 >= 300 ? 255 * ((i >> 2) % 2) : grey));
  const [changed] = await extractor.run(marked);
  const moves = range(5).map((view) =>
    mean(row(plain, view).data, (value, i) => Math.abs(value - row(changed, view).data[i])),
  );
  expect(moves.indexOf(Math.max(...moves))).toBe(1);
});

test('members may have trunks of their own', async () => {
  const members = pack.manifest.members.map((member, index) => ({ ...member, trunk: index === 0 ? 0 : 1 }));
  const manifest = { ...pack.manifest, members, trunks: [pack.manifest.trunks[0], pack.manifest.trunks[0]] };
  const other = {
    ...pack.trunks[0],
    weights: { ...pack.trunks[0].weights, 'layer4.1.bn2.bias': noise([512], 1) },
  };
  const [shared, separate] = await Promise.all(
    [pack, { ...pack, manifest, trunks: [pack.trunks[0], other] }].map(async (each) =>
      (await createScreener(each, 'cpu'))(square),
    ),
  );
  expect(gap(separate.logits.member, shared.logits.member)).toBeLessThan(1e-4);
  expect(gap(separate.logits.average, shared.logits.average)).toBeGreaterThan(0.05);
});

test('a finding that keeps the average is reported from it', async () => {
  const findings = pack.manifest.findings.map((finding, index) => ({ ...finding, fused: index > 0 }));
  const manifest = { ...pack.manifest, findings, fusion: { ...pack.manifest.fusion, form: 'literal' } };
  const { logits } = await (await createScreener({ ...pack, manifest }, 'cpu'))(square);
  expect(logits.fusion).toEqual([logits.average[0], ...logits.literal.slice(1)]);
});

test('standardising removes brightness and contrast', () => {
  const faint = square.map((grey) => grey >> 2);
  expect(gap(standardise(faint.map((grey) => 3 * grey + 20)).data, standardise(faint).data)).toBeLessThan(
    1e-5,
  );
});

test('a box follows its lesion through augmentation', () =>
  fc.assert(
    fc.property(
      fc.integer({ min: 90, max: 190 }),
      fc.integer({ min: 90, max: 190 }),
      fc.nat(),
      (x, y, seed) => {
        const inside = (i) => i % 320 >= x && i % 320 < x + 40 && i / 320 >= y && i / 320 < y + 40;
        const box = { finding: 1, x: x / 320, y: y / 320, width: 40 / 320, height: 40 / 320 };
        const view = augment(
          new Uint8Array(320 * 320).map((_, i) => 255 * inside(i)),
          [box],
          2,
          seeded(seed),
        );
        const bright = range(288 * 288).filter((i) => view.image.data[i] > 3);
        const shares = row(view.boxes, 1).data;
        const expected = (of) => shares.reduce((total, share, cell) => total + share * of(cell), 0);
        expect(expected(() => 1)).toBeCloseTo(1);
        expect(
          Math.abs(expected((cell) => (cell % 9) + 0.5) - mean(bright, (i) => (i % 288) / 32)),
        ).toBeLessThan(0.15);
        expect(
          Math.abs(expected((cell) => Math.floor(cell / 9) + 0.5) - mean(bright, (i) => i / 288 / 32)),
        ).toBeLessThan(0.15);
        expect(Math.max(...row(view.boxes, 0).data)).toBe(0);
      },
    ),
  ));

test('a split holds every case once, and never divides a patient', () =>
  fc.assert(
    fc.property(fc.array(fc.nat(30), { minLength: 30, maxLength: 200 }), fc.string(), (patients, name) => {
      const parts = splitByPatient(
        patients.map((patient) => ({ patient: String(patient) })),
        [0.2, 0.4, 0.4],
        name,
      );
      expect(parts.flat().sort((a, b) => a - b)).toEqual(range(patients.length));
      expect(parts.flatMap((part) => [...new Set(part.map((index) => patients[index]))])).toHaveLength(
        new Set(patients).size,
      );
      expect(parts.every((part) => part.length > 0)).toBe(true);
    }),
  ));

test('an epoch meets every item, and a batch depends only on its step', () =>
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 50 }), fc.integer({ min: 1, max: 9 }), (count, size) => {
      const [steps, batchAt] = [Math.ceil(count / size), batches(range(count), size, 'a')];
      expect(new Set(range(steps, 2 * steps).flatMap(batchAt)).size).toBe(count);
      expect(batchAt(3 * steps)).toEqual(batches(range(count), size, 'a')(3 * steps));
    }),
  ));
