import { mean, pairs, range, sum } from 'd3-array';
import { randomNormal } from 'd3-random';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seeded } from '../../../models/engine/random.ts';
import { aucOf, bootstrap, differenceOf } from '../../../models/metrics/auc.ts';
import {
  calibrate,
  calibratedLogit,
  fitCalibration,
  logit,
  operatingPoint,
  sigmoid,
} from '../../../models/metrics/calibration.ts';
import { cohensKappa } from '../../../models/metrics/kappa.ts';
import { gap } from '../engine/oracle.ts';

const bit = fc.nat(1);
const scored = fc.array(fc.record({ score: fc.nat(6), label: bit, count: fc.nat(3) }), {
  maxLength: 30,
  size: 'max',
});
const column = (rows, key) => rows.map((row) => row[key]);

/** Positives score one deviation above negatives, so the AUC is Φ(1/√2) and the true log-odds have slope 1. */
function binormal(count, prevalence, seed) {
  const random = seeded(seed);
  const normal = randomNormal.source(random)();
  const labels = range(count).map(() => Number(random() < prevalence));
  return { labels, scores: labels.map((label) => label + normal()) };
}

describe('AUC', () => {
  test('is the share of pairs in the right order, with ties and repeats', () =>
    fc.assert(
      fc.property(scored, (rows) => {
        const cases = rows.flatMap((row) => Array(row.count).fill(row));
        const ordered = cases.flatMap((a) =>
          cases.filter((b) => a.label > b.label).map((b) => (Math.sign(a.score - b.score) + 1) / 2),
        );
        expect(aucOf(column(rows, 'score'), column(rows, 'label'))(column(rows, 'count'))).toBe(
          sum(ordered) / ordered.length,
        );
      }),
    ));

  test('has no value without positives, or for a score that is not a number', () => {
    expect(bootstrap(['a', 'b'])(aucOf([1, 2], [0, 0]))).toBeNull();
    expect(aucOf([1, NaN], [0, 1])()).toBeNaN();
  });

  test('has an interval that covers the truth about 95 times in 100', () => {
    const estimate = bootstrap(range(150).map(String));
    const covered = range(200).map((seed) => {
      const { scores, labels } = binormal(150, 0.3, seed);
      const { low, high } = estimate(aucOf(scores, labels));
      return Number(low <= 0.7602 && 0.7602 <= high);
    });
    expect(mean(covered)).toBeGreaterThan(0.9);
    expect(mean(covered)).toBeLessThan(0.99);
  });

  test("does not narrow when a patient's image is repeated", () => {
    const { scores, labels } = binormal(100, 0.3, 1);
    const patients = range(100).map(String);
    const four = (list) => [...list, ...list, ...list, ...list];
    expect(bootstrap(four(patients))(aucOf(four(scores), four(labels)))).toEqual(
      bootstrap(patients)(aucOf(scores, labels)),
    );
  });

  test('pairs a difference', () => {
    const { scores, labels } = binormal(100, 0.3, 1);
    const same = differenceOf(aucOf(scores, labels), aucOf(scores.map(sigmoid), labels));
    expect(bootstrap(range(100).map(String))(same)).toEqual({ value: 0, low: 0, high: 0 });
  });
});

test("κ is Cohen's (observed − chance) / (1 − chance)", () =>
  fc.assert(
    fc.property(fc.array(fc.tuple(bit, bit), { minLength: 1, maxLength: 40, size: 'max' }), (rows) => {
      const [a, b] = [column(rows, 0), column(rows, 1)];
      const observed = mean(rows, ([x, y]) => Number(x === y));
      const chance = mean(a) * mean(b) + (1 - mean(a)) * (1 - mean(b));
      expect(cohensKappa(a, b)).toBeCloseTo(chance === 1 ? 0 : (observed - chance) / (1 - chance), 10);
    }),
  ));

describe('calibration', () => {
  test('finds the true probabilities at a prevalence other than the sample has', () => {
    const { scores, labels } = binormal(40_000, 0.4, 1);
    const fit = fitCalibration(
      scores.map((score) => 3 * score + 5),
      labels,
      0.02,
    );
    for (const score of [-1, 0.5, 2])
      expect(Math.abs(logit(calibrate(fit, 3 * score + 5)) - (score - 0.5 + logit(0.02)))).toBeLessThan(0.1);
  });

  test('finds the ceiling that unlabelled findings set', () => {
    const { scores, labels } = binormal(10_000, 0.3, 1);
    const apart = scores.map((score, index) => score + 2 * labels[index]);
    const random = seeded(2);
    const noted = labels.map((label) => label * Number(random() < 0.7));
    const fit = fitCalibration(apart, noted, 0.21);
    expect(fit.ceiling).toBeCloseTo(0.7, 1);
    expect(calibrate(fit, 1.5)).toBeCloseTo(0.21, 1);
  });

  test('is the mode of the posterior that SciPy finds', () => {
    const scores = range(60).map((index) => index / 10 - 5);
    const labels = range(60).map((index) => Number(index % 7 === 3 || (index > 45 && index % 3 > 0)));
    const { slope, intercept, ceiling } = fitCalibration(scores, labels, 0.05);
    expect(gap([slope, intercept, ceiling], [0.7321, -1.6261, 0.4333])).toBeLessThan(1e-3);
  });

  test('rises strictly, to a ceiling above the prevalence, whatever the labels', () =>
    fc.assert(
      fc.property(scored, fc.integer({ min: 1, max: 999 }), (rows, thousandths) => {
        const prevalence = thousandths / 1000;
        const fit = fitCalibration(column(rows, 'score'), column(rows, 'label'), prevalence);
        const probabilities = range(-5, 12).map((score) => calibrate(fit, score));
        for (const [lower, higher] of pairs([0, ...probabilities, fit.ceiling ?? 1]))
          expect(higher).toBeGreaterThan(lower);
        expect(fit.ceiling ?? 1).toBeGreaterThan(prevalence);
      }),
    ));

  test('gives the same probabilities wherever the scores have their zero', () =>
    fc.assert(
      fc.property(scored, fc.integer({ min: -50, max: 50 }), (rows, shift) => {
        fc.pre(rows.length > 0);
        const [plain, shifted] = [0, shift].map((by) => {
          const scores = rows.map(({ score }) => score + by);
          return calibrate(fitCalibration(scores, column(rows, 'label'), 0.1), 4 + by);
        });
        expect(shifted).toBeCloseTo(plain, 4);
      }),
    ));

  const curve = fc.record({
    slope: fc.double({ min: 0.05, max: 2, noNaN: true }),
    intercept: fc.integer({ min: -5, max: 5 }),
  });

  test('is exactly Platt’s curve in a pack that has no ceiling', () =>
    fc.assert(
      fc.property(curve, fc.integer({ min: -900, max: 900 }), (fit, score) => {
        expect(calibrate(fit, score)).toBe(sigmoid(fit.slope * score + fit.intercept));
        expect(calibratedLogit(fit, score)).toBeCloseTo(fit.slope * score + fit.intercept, 9);
      }),
    ));

  test('gives the logit of its probability', () =>
    fc.assert(
      fc.property(curve, fc.integer({ min: 1, max: 99 }), fc.nat(20), (line, percent, score) => {
        const fit = { ...line, ceiling: percent / 100 };
        expect(calibratedLogit(fit, score - 10)).toBeCloseTo(logit(calibrate(fit, score - 10)), 9);
      }),
    ));

  test('an operating point is the lowest that keeps the specificity', () =>
    fc.assert(
      fc.property(scored, fc.integer({ min: 1, max: 99 }), (rows, percent) => {
        const negatives = column(
          rows.filter(({ label }) => !label),
          'score',
        );
        fc.pre(negatives.length > 0);
        const keeps = (threshold) =>
          100 * negatives.filter((score) => score <= threshold).length >= percent * negatives.length;
        const threshold = operatingPoint(column(rows, 'score'), column(rows, 'label'), percent / 100);
        expect([keeps(threshold), keeps(threshold - 0.5)]).toEqual([true, false]);
      }),
    ));
});
