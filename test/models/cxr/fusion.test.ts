import { mean, range, sum } from 'd3-array';
import { randomNormal } from 'd3-random';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describePopulation, strongestEdges } from '../../../models/cxr/comorbidity.ts';
import { plainAverage } from '../../../models/cxr/ensemble.ts';
import { isProven, meanAuc } from '../../../models/cxr/evaluation.ts';
import { foldEdges, fuse, initialWeights, layerWidths } from '../../../models/cxr/fusion.ts';
import { Recipe } from '../../../models/cxr/recipe.ts';
import { settleFindings } from '../../../models/cxr/training/assemble.ts';
import { fitFusion } from '../../../models/cxr/training/fusion.ts';
import { mapValues } from '../../../models/engine/arrays.ts';
import { constant, runOnce } from '../../../models/engine/program.ts';
import { seeded } from '../../../models/engine/random.ts';
import { sigmoid } from '../../../models/metrics/calibration.ts';
import { gap, noise } from '../engine/oracle.ts';

test("layers widen as the paper's do", () => {
  expect(layerWidths(40, 30, 5)).toEqual([40, 30, 39, 50, 65, 1]);
});

test('each finding keeps the neighbours with the largest |κ|, and never itself', () => {
  const kappa = [
    [1, 0.1, -0.4],
    [0.1, 1, 0.05],
    [-0.4, 0.05, 1],
  ];
  expect(strongestEdges(kappa, 1)).toEqual([
    { from: 2, to: 0, kappa: -0.4 },
    { from: 0, to: 1, kappa: 0.1 },
    { from: 0, to: 2, kappa: -0.4 },
  ]);
});

/** The paper's Equation 1, one node and one edge at a time. */
function equationOne(weights, widths, edges, features) {
  const dense = (name, x) =>
    [...weights[`${name}.bias`].data].map(
      (bias, o) => bias + sum(x, (value, i) => value * weights[`${name}.weight`].data[o * x.length + i]),
    );
  const relu = (x) => x.map((value) => Math.max(value, 0));
  return range(widths.length - 1).reduce((nodes, l) => {
    const next = nodes.map((own, node) => {
      const incoming = edges
        .filter(({ to }) => to === node)
        .map(({ from, kappa }) => {
          const h = dense(`layer${l}.edge1`, relu(dense(`layer${l}.edge0`, [kappa]))).map(Math.tanh);
          return range(widths[l + 1]).map((o) =>
            sum(nodes[from], (value, i) => value * h[i * widths[l + 1] + o]),
          );
        });
      return dense(`layer${l}.self`, own).map(
        (value, o) => value + (mean(incoming, (message) => message[o]) ?? 0),
      );
    });
    return l < widths.length - 2 ? next.map(relu) : next;
  }, features);
}

test('the network is Equation 1, on any graph', () => {
  const edge = fc.record({
    from: fc.nat(3),
    to: fc.nat(3),
    kappa: fc.integer({ min: -9, max: 9 }).map((n) => n / 10),
  });
  return fc.assert(
    fc.asyncProperty(
      fc.array(edge, { maxLength: 8 }),
      fc.integer({ min: 2, max: 4 }),
      fc.nat(),
      async (edges, depth, seed) => {
        const widths = layerWidths(3, 4, depth);
        const weights = { ...initialWeights('literal', widths, seeded(seed)), centre: noise([4], seed) };
        const logits = noise([1, 3, 4], seed, -3, 3);
        const folded = () => foldEdges(mapValues(weights, constant), edges);
        const { literal, residual } = await runOnce(
          (inputs) =>
            mapValues({ literal: 0, residual: 0 }, (_, form) => fuse(form, folded(), edges, inputs.logits)),
          { logits },
          'cpu',
        );
        const own = range(4).map((node) => range(3).map((n) => logits.data[n * 4 + node]));
        const centre = weights.centre.data;
        const onProbabilities = equationOne(
          weights,
          widths,
          edges,
          own.map((z) => z.map(sigmoid)),
        );
        const onLogits = equationOne(
          weights,
          widths,
          edges,
          own.map((z, node) => z.map((value) => value - centre[node])),
        );
        expect(
          gap(
            literal.data,
            onProbabilities.map(([z]) => z + mean(centre)),
          ),
        ).toBeLessThan(1e-4);
        expect(
          gap(
            residual.data,
            onLogits.map(([z], node) => z + mean(own[node])),
          ),
        ).toBeLessThan(1e-4);
      },
    ),
  );
});

describe('with a planted dependency', () => {
  /** Three pairs of findings. The second of each goes with the first, and the members see only the first well. */
  function generate(count, seed) {
    const random = seeded('planted', seed);
    const normal = randomNormal.source(random)();
    const cases = range(count).map((index) => ({
      patient: String(index),
      labels: range(3).flatMap(() => {
        const cause = Number(random() < 0.25);
        return [cause, Number(random() < (cause ? 0.8 : 0.05))];
      }),
    }));
    const data = Float32Array.from(
      cases.flatMap(({ labels }) => {
        const seen = labels.map(
          (label, finding) => (finding % 2 ? 0.5 : 2) * (label * (finding % 2 ? 0.5 : 2) + normal()) - 2,
        );
        return range(10).flatMap(() => seen.map((score) => score + 0.3 * normal()));
      }),
    );
    return { cases, logits: { shape: [count, 10, 6], data } };
  }

  const [fitting, heldOut] = [generate(1500, 1), generate(3000, 2)];

  async function gainWith(neighbours) {
    const edges = strongestEdges(describePopulation(fitting.cases).kappa, neighbours);
    const { weights } = await fitFusion(
      'residual',
      fitting.logits,
      fitting.cases,
      edges,
      Recipe.parse({}),
      () => {},
    );
    const { average, fused } = await runOnce(
      ({ logits }) => ({
        average: plainAverage(logits),
        fused: fuse('residual', mapValues(weights, constant), edges, logits),
      }),
      { logits: heldOut.logits },
      'cpu',
    );
    return meanAuc(fused, heldOut.cases) - meanAuc(average, heldOut.cases);
  }

  test('the fusion beats the average on new patients', async () => {
    expect(await gainWith(5)).toBeGreaterThan(0.05);
  });

  test('and loses that gain without its edges', async () => {
    expect(Math.abs(await gainWith(0))).toBeLessThan(0.005);
  });
});

test('a finding that fusion clearly harms keeps the average, and is flagged at the stated specificity', () => {
  const cases = range(400).map((index) => ({ patient: String(index), labels: [index % 2, index % 2] }));
  const scores = (signal) => {
    const { shape, data } = noise([400, 2], 1);
    return { shape, data: data.map((value, i) => value + signal[i % 2] * cases[i >> 1].labels[0]) };
  };
  const material = { findings: ['Harmed', 'Helped'], population: { prevalence: [0.1, 0.1] } };
  const { findings } = settleFindings(
    material,
    cases,
    { average: scores([1, 1]), fusion: scores([0, 1.5]) },
    0.95,
  );
  expect(
    findings.map(({ fused, proven, validation }) => [fused, proven, validation.falsePositiveRate]),
  ).toEqual([
    [false, true, 0.05],
    [true, true, 0.05],
  ]);
});

test('proven takes 20 positives and a lower bound of 0.65', () => {
  expect([
    isProven({ low: 0.65 }, 20),
    isProven({ low: 0.649 }, 500),
    isProven({ low: 0.9 }, 19),
    isProven(null, 20),
  ]).toEqual([true, false, false, false]);
});
