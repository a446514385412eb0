import { mean, range } from 'd3-array';
import { expect, test } from 'vitest';
import { correlation } from '../../../../main/bench/rise-reference.ts';
import { BUNDLED_PACK } from '../../../../main/locations.ts';
import { memberLogits, plainAverage } from '../../../../models/cxr/ensemble.ts';
import { fuse } from '../../../../models/cxr/fusion.ts';
import { overImage } from '../../../../models/cxr/saliency/activation.ts';
import { createExplainer } from '../../../../models/cxr/saliency/explainer.ts';
import { toHeatmap } from '../../../../models/cxr/saliency/heatmap.ts';
import { createEnsemble } from '../../../../models/cxr/screener.ts';
import { standardise } from '../../../../models/cxr/standardise.ts';
import { mapValues, within } from '../../../../models/engine/arrays.ts';
import { constant } from '../../../../models/engine/program.ts';
import * as tf from '../../../../models/engine/tf.ts';
import { calibrate, logit, sigmoid } from '../../../../models/metrics/calibration.ts';
import { readPack } from '../../../../models/packs/pack.ts';
import { chest } from '../../../samples.ts';
import { eager, gap, noise } from '../../engine/oracle.ts';
import { randomised } from './randomised.ts';

const bundled = await readPack(BUNDLED_PACK);
const image = standardise(await chest().resize(320).raw().toBuffer());

async function explain(pack) {
  const { pass, scores } = await (await createEnsemble(pack, 'cpu'))(image);
  return (await createExplainer(pack)(pass, scores)).findings;
}
const usual = await explain(bundled);
const likeness = (findings) => mean(findings, ({ map }, index) => correlation(map, usual[index].map));

test.each(['residual', 'literal'])(
  'with %s fusion over trunks of two widths, an explanation is what eager TensorFlow.js gives',
  async (form) => {
    const widths = [6, 9];
    const count = bundled.manifest.findings.length;
    const members = bundled.manifest.members.map((member, index) => ({ ...member, trunk: index % 2 }));
    const findings = bundled.manifest.findings.map((finding, index) => ({ ...finding, fused: index !== 1 }));
    const heads = Object.fromEntries(
      members.flatMap(({ trunk }, index) => [
        [`member${index}.weight`, noise([count, widths[trunk]], `weight ${index}`)],
        [`member${index}.bias`, noise([count], `bias ${index}`, -3, 0)],
      ]),
    );
    const manifest = { ...bundled.manifest, members, findings, fusion: { form } };
    const cells = widths.map((width) => noise([1, 4, 4, width], width, 0, 2));

    const windows = [
      [0, 0, 3],
      [0, 1, 3],
      [1, 0, 3],
      [1, 1, 3],
      [1, 1, 2],
    ];
    const pool = (map) =>
      tf.concat(
        windows.map(([y, x, side]) => tf.mean(tf.slice(map, [0, y, x, 0], [1, side, side, -1]), [1, 2])),
      );
    const predict = (maps) =>
      memberLogits(
        mapValues(heads, constant),
        members.map(({ trunk }) => tf.reshape(pool(maps[trunk]), [1, 5, -1])),
      );
    const weights = within(form, bundled.fusion);
    const fused = (logits) => fuse(form, mapValues(weights, constant), manifest.graph.edges, logits);
    const { a, b, logits, fusion, average } = await eager((maps) => {
      const logits = predict([maps[0], maps[1]]);
      return {
        a: pool(maps[0]),
        b: pool(maps[1]),
        logits,
        fusion: fused(logits),
        average: plainAverage(logits),
      };
    }, cells);
    const scores = { logits: { average: average.data, fusion: fusion.data.with(1, average.data[1]) } };
    const explained = await createExplainer({ ...bundled, manifest, heads })(
      { features: [a, b], cells },
      scores,
    );

    for (const index of [0, 1, 4]) {
      const { map, spread, neighbours } = explained.findings[index];
      const { calibration } = findings[index];
      // Grad-CAM: each channel is weighted by its gradient, summed over the cells.
      const { expected } = await eager((inputs) => {
        const maps = [inputs[0], inputs[1]];
        const score = (...maps) =>
          tf.sum(tf.slice((index === 1 ? plainAverage : fused)(predict(maps)), [0, index], [1, 1]));
        const each = tf
          .grads(score)(maps)
          .map((gradient, trunk) => tf.sum(tf.mul(maps[trunk], tf.sum(gradient, [0, 1, 2])), 3));
        return { expected: tf.addN(each) };
      }, cells);
      expect(gap(map.values, toHeatmap(expected.data).values)).toBeLessThan(0.002);

      const each = members.map((_, member) =>
        calibrate(
          calibration,
          logit(mean(range(5), (view) => sigmoid(logits.data[(5 * member + view) * count + index]))),
        ),
      );
      expect(gap(spread, [Math.min(...each), Math.max(...each)])).toBeLessThan(1e-4);

      const edges = manifest.graph.edges.filter(({ to }) => to === index);
      expect(neighbours.map(({ name }) => name)).toEqual(edges.map(({ from }) => findings[from].name));
      for (const [place, { from }] of edges.entries()) {
        const data = logits.data.map((value, at) =>
          at % count === from ? weights.centre.data[from] : value,
        );
        const { without } = await eager((inputs) => ({ without: fused(inputs.logits) }), {
          logits: { ...logits, data },
        });
        const [own, usual] = [fusion, without].map(({ data }) => logit(calibrate(calibration, data[index])));
        const moved = index === 1 ? 0 : own - usual;
        expect(neighbours[place].moved).toBeCloseTo(moved, 2);
      }
    }
  },
);

test("the crops' maps are put back where the crops were taken", () => {
  // Each crop of 3 × 3 cells sees its own part of a ramp over 4 × 4.
  const ramp = (y, x) => 10 * y + x;
  const places = [
    [0, 0],
    [0, 1],
    [1, 0],
    [1, 1],
    [0.5, 0.5],
  ];
  const data = Float32Array.from(
    places.flatMap(([y, x]) => range(9).map((cell) => ramp(y + Math.floor(cell / 3), x + (cell % 3)))),
  );
  const whole = overImage({ shape: [5, 1, 9], data }, 0);
  expect([5, 6, 9, 10].map((cell) => whole[cell])).toEqual([11, 12, 21, 22]);
  expect(whole.every(Number.isFinite)).toBe(true);
});

test('literal crops give much the same maps as pooled views', async () => {
  const manifest = {
    ...bundled.manifest,
    preprocessing: { ...bundled.manifest.preprocessing, views: 'crops' },
  };
  expect(likeness(await explain({ ...bundled, manifest }))).toBeGreaterThan(0.8);
});

test('a pack with randomised weights gives unrelated maps', async () => {
  expect(Math.abs(likeness(await explain(randomised(bundled, 1))))).toBeLessThan(0.25);
});
