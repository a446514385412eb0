import { mean, range, variance } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BUNDLED_PACK } from '../../../main/locations.ts';
import { scaled } from '../../../models/cxr/standardise.ts';
import { gainOf, matchScanner, tonesOf, USUAL_LEVELS } from '../../../models/cxr/tuning/scanner.ts';
import { seeded } from '../../../models/engine/random.ts';
import { readPack } from '../../../models/packs/pack.ts';
import { gap } from '../engine/oracle.ts';

/** Every grey level, as often as a usual radiograph has it. */
const usual = Uint8Array.from({ length: 96 ** 2 }, (_, i) => {
  const [below, share] = [Math.floor(i / 288), (i % 288) / 288];
  return Math.round(USUAL_LEVELS[below] * (1 - share) + USUAL_LEVELS[below + 1] * share);
});

test("the tones undo a scanner's curve", () => {
  fc.assert(
    fc.property(fc.double({ min: 0.5, max: 2, noNaN: true }), (gamma) => {
      const scanned = usual.map((grey) => Math.round(255 * (grey / 255) ** gamma));
      const [restored, original] = [scaled(scanned, { tones: tonesOf([scanned]) }), scaled(usual, {})];
      expect(mean(restored.data, (value, i) => Math.abs(value - original.data[i]))).toBeLessThan(0.02);
    }),
    { numRuns: 20 },
  );
});

test('the tones never fall, and stay within a byte', () => {
  fc.assert(
    fc.property(fc.array(fc.uint8Array({ minLength: 1 }), { minLength: 1 }), (squares) => {
      const tones = [0, ...tonesOf(squares), 255];
      expect(tones).toEqual(tones.toSorted((a, b) => a - b));
    }),
  );
});

test("a batch norm's statistics go seven tenths of the way to the site's, and nothing else moves", async () => {
  const pack = await readPack(BUNDLED_PACK);
  const random = seeded('squares');
  const squares = range(16).map(() => usual.map((grey) => grey * random()));
  const manifest = { ...pack.manifest, preprocessing: { ...pack.manifest.preprocessing, size: 96 } };
  const after = await matchScanner({ ...pack, manifest }, squares, 'cpu', () => undefined);
  const [old, now] = [pack, after].map(({ trunks }) => trunks[0].weights);

  // The stem's first channel, by the definition of a convolution.
  const outputs = squares.flatMap((square) => {
    const { data } = scaled(square, after.manifest.preprocessing);
    const at = (y, x) => (Math.min(y, x) < 0 || Math.max(y, x) > 95 ? 0 : data[96 * y + x]);
    return range(48 ** 2).map((cell) => {
      let total = 0;
      for (let tap = 0; tap < 49; tap++)
        total +=
          old['conv1.weight'].data[tap] *
          at(2 * Math.floor(cell / 48) + Math.floor(tap / 7) - 3, 2 * (cell % 48) + (tap % 7) - 3);
      return total;
    });
  });
  const parts = ['bn1.running_mean', 'bn1.running_var'];
  const expected = [mean(outputs), variance(outputs)].map(
    (site, part) => 0.7 * site + 0.3 * old[parts[part]].data[0],
  );
  expect(
    gap(
      parts.map((name) => now[name].data[0]),
      expected,
    ),
  ).toBeLessThan(1e-3);
  expect(Object.keys(old).filter((name) => old[name] !== now[name])).toEqual(
    Object.keys(old).filter((name) => name.includes('.running_')),
  );
});

test('a gain takes 20 patients with a finding', () => {
  const gain = (positives) => {
    const scoredBy = (score) =>
      range(100).map((i) => ({ patient: `P${i}`, labels: [Number(i < positives)], logits: [score(i)] }));
    return gainOf(
      scoredBy(() => 0),
      scoredBy((i) => -i),
    );
  };
  expect([gain(19), gain(20)]).toEqual([null, { value: 0.5, low: 0.5, high: 0.5 }]);
});
