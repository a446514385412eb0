import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { max, range } from 'd3-array';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { BUNDLED_PACK } from '../../../main/locations.ts';
import { calibrateTrunk, withEightBits } from '../../../models/cxr/eight-bit/calibrate.ts';
import { distance } from '../../../models/cxr/eight-bit/pass.ts';
import { expectedGap } from '../../../models/cxr/eight-bit/gap.ts';
import { imageShapes, trunkNetwork } from '../../../models/cxr/ensemble.ts';
import { createEnsemble } from '../../../models/cxr/screener.ts';
import { scaled } from '../../../models/cxr/standardise.ts';
import { mapValues } from '../../../models/engine/arrays.ts';
import { multipliesBytesExactly } from '../../../models/engine/eight-bit/program.ts';
import { roundedWeights } from '../../../models/engine/eight-bit/rounding.ts';
import { runOnce } from '../../../models/engine/program.ts';
import { between, seeded } from '../../../models/engine/random.ts';
import { readPack, writePack } from '../../../models/packs/pack.ts';

vi.mock('../../../models/engine/eight-bit/program.ts', { spy: true });

const preprocessing = { size: 96, views: 'pooled' };
const bundled = await readPack(BUNDLED_PACK);

function waves(seed) {
  const random = seeded('waves', seed);
  const [across, down, phase] = range(3).map(() => between(random, 0.05, 0.4));
  return new Uint8Array(96 * 96).map(
    (_, i) =>
      128 +
      60 * Math.sin(across * (i % 96) + 20 * phase) * Math.cos((down * i) / 96) +
      between(random, -9, 9),
  );
}

const times = (factor) => (array) => ({ ...array, data: array.data.map((value) => value * factor) });
const image = scaled(waves('new'), preprocessing);

describe.skipIf(!(await multipliesBytesExactly()))('a pack with ranges for 8 bits', () => {
  let pack, exact;
  beforeAll(async () => {
    const { architecture, weights } = bundled.trunks[0];
    const trunk = await calibrateTrunk(
      { architecture, weights },
      preprocessing,
      range(32).map(waves),
      () => true,
    );
    const members = bundled.manifest.members.filter(({ trunk }) => trunk === 0);
    const manifest = { ...bundled.manifest, preprocessing, members };
    pack = { ...bundled, manifest, trunks: [trunk] };
    // Heads under which these errors are just small enough.
    pack.heads = mapValues(pack.heads, times(0.14 / expectedGap(pack, 0, trunk.eightBit.cuts[0].errors)));
    exact = await createEnsemble(pack, 'cpu', 'float32');
  });

  test('scores within 0.15 of float32, and in float32 where an image leaves the ranges', async () => {
    const ensemble = await createEnsemble(pack, 'cpu');
    expect([ensemble.choice.precision, exact.choice.precision]).toEqual(['int8', 'float32']);
    const [found, wanted] = [await ensemble(image), await exact(image)].map(
      ({ scores }) => scores.logits.fusion,
    );
    const gap = max(found, (logit, i) => Math.abs(logit - wanted[i]));
    expect(gap).toBeGreaterThan(1e-4);
    expect(gap).toBeLessThan(0.15);

    const harsh = times(4)(image);
    const { logits } = (await exact(harsh)).scores;
    const asInFloat32 = logits.fusion.map((logit) => expect.closeTo(logit, 3));
    // Often enough to meet both of the float32 programs.
    for (let turn = 0; turn < 10; turn++)
      expect((await ensemble(harsh)).scores.logits.fusion).toEqual(asInFloat32);
    expect((await ensemble(harsh, { guarded: false })).scores.logits.fusion).not.toEqual(asInFloat32);
  });

  test('has filters that are exact in bytes, and give nearly the features that they gave', async () => {
    const [trunk, shapes] = [pack.trunks[0], imageShapes(preprocessing)];
    const { ranges, cuts } = trunk.eightBit;
    const plan = { ranges, kept: cuts[0].kept };
    const again = roundedWeights(trunk.weights, trunkNetwork(trunk, preprocessing), shapes, plan);
    const change = (a, b) => distance(a, b) / distance(a, times(0)(a));
    const name = 'layer3.0.conv2.weight';
    expect(change(bundled.trunks[0].weights[name], trunk.weights[name])).toBeGreaterThan(1e-3);
    expect(change(trunk.weights[name], again[name])).toBeLessThan(1e-6);
    const [before, after] = [bundled.trunks[0], trunk].map((each) =>
      runOnce(trunkNetwork(each, preprocessing), { image: { ...image, shape: shapes.image } }, 'cpu'),
    );
    expect(change((await before).features, (await after).features)).toBeLessThan(0.05);
  });

  const withTrunk = (change) => ({ ...pack, trunks: [{ ...pack.trunks[0], ...change }] });
  const changed = (name) => ({ ...pack.trunks[0].weights, [name]: times(2)(pack.trunks[0].weights[name]) });
  test.each([
    [
      'heads that would magnify its errors',
      () => ({ ...pack, heads: mapValues(pack.heads, times(10)) }),
      /more than 0.15/,
    ],
    [
      'other weights than it was made for',
      () => withTrunk({ weights: changed('layer4.1.bn2.weight') }),
      /test pattern/,
    ],
    [
      "another network's ranges",
      () =>
        withTrunk({
          eightBit: {
            ...pack.trunks[0].eightBit,
            ranges: mapValues(pack.trunks[0].eightBit.ranges, (values) => values.slice(1)),
          },
        }),
      /another network/,
    ],
    ['no ranges', () => withTrunk({ eightBit: undefined }), /no ranges/],
    [
      'a CPU that overflows',
      () => vi.mocked(multipliesBytesExactly).mockResolvedValueOnce(false) && pack,
      /this CPU/,
    ],
  ])('stays in float32 with %s', async (_, make, reason) => {
    expect((await createEnsemble(make(), 'cpu')).choice).toEqual({
      precision: 'float32',
      reason: expect.stringMatching(reason),
    });
  });

  test('takes its spare cut when the errors of the first are too large', async () => {
    const { cuts, ...record } = pack.trunks[0].eightBit;
    expect(cuts[1].kept).toBeGreaterThan(cuts[0].kept);
    const [first, spare] = [2, 0.1].map((factor, i) => ({
      ...cuts[i],
      errors: times(factor)(cuts[i].errors),
    }));
    const scoresWith = async (...cuts) =>
      (await (await createEnsemble(withTrunk({ eightBit: { ...record, cuts } }), 'cpu'))(image)).scores;
    const scores = await scoresWith(first, spare);
    expect(scores).toEqual(await scoresWith(spare));
    expect(scores).not.toEqual((await exact(image)).scores);
  });

  test('keeps them in its files', async ({ onTestFinished }) => {
    const folder = mkdtempSync(join(tmpdir(), 'hilum-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    await writePack(folder, pack.manifest, pack);
    expect((await readPack(folder)).trunks[0].eightBit).toEqual(pack.trunks[0].eightBit);
  });

  test('loses them when it is readied again on too few images', async () => {
    const trunks = await withEightBits(pack, [() => waves(0)], () => undefined);
    expect(Object.keys(trunks[0])).toEqual(['architecture', 'weights']);
  });
});
