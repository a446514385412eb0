import { mean, sum } from 'd3-array';
import { minimise, type Surface } from './newton.ts';

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

export const logit = (probability: number): number => Math.log(probability / (1 - probability));

export interface Calibration {
  readonly slope: number;
  readonly intercept: number;
  /** The probability that the highest scores approach. Without it, 1. */
  readonly ceiling?: number;
  /** Only in a pack from TorchXRayVision: the output that it reports as 0.5. The result is then no probability. */
  readonly midpoint?: number;
}

export function calibrate({ slope, intercept, ceiling = 1, midpoint }: Calibration, score: number): number {
  const output = 1 / (1 / ceiling + Math.exp(-(slope * score + intercept)));
  if (midpoint === undefined) return output;
  return output < midpoint ? output / (2 * midpoint) : 1 - (1 - output) / (2 * (1 - midpoint));
}

/** ln(eᵃ + eᵇ), without overflow. */
const logSum = (a: number, b: number): number => Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));

/** The logit of the calibrated probability, exact even where that rounds to 0 or 1. */
export const calibratedLogit = ({ slope, intercept, ceiling = 1 }: Calibration, score: number): number =>
  -logSum(-(slope * score + intercept), -logit(ceiling));

/**
 * Normal priors on the log of the slope, on the logit at the mean score, and on the logit of how far the ceiling lies
 * from the prevalence towards 1. A few dozen positives say little about the top scores, where a Brier score is won or
 * lost, and too high a guess costs more than too low a one, most of all among sicker patients. So the centres are
 * below the usual values, of about 1 and 0.6. test/long/calibration.test.ts measures the choice.
 */
const PRIORS = [
  { centre: Math.log(0.8), spread: 0.2 },
  { centre: 0, spread: 100 },
  { centre: logit(0.4), spread: 0.5 },
];

/**
 * Platt scaling of logits, with his smoothed targets, under a ceiling: where some share of true findings goes
 * unlabelled, no score makes a label certain. The curve is for `prevalence`, and meets the sample through Bayes' rule.
 * The fit is the posterior's mode. Cases whose label is NaN take no part.
 */
export function fitCalibration(
  allScores: readonly number[],
  allLabels: readonly number[],
  prevalence: number,
): Calibration {
  const [scores, labels] = [allScores, allLabels].map((list) =>
    list.filter((_, i) => !Number.isNaN(allLabels[i])),
  );
  if (labels.length === 0) return { slope: 1, intercept: 0 };
  const positives = sum(labels);
  const targets = labels.map((label) =>
    label ? (positives + 1) / (positives + 2) : 1 / (labels.length - positives + 2),
  );
  const enrichment = logit(sum(targets) / targets.length) - logit(prevalence);
  const middle = sum(scores) / scores.length;

  const curveAt = ([logSlope, level, room]: readonly number[]): Required<Omit<Calibration, 'midpoint'>> => ({
    slope: Math.exp(logSlope),
    intercept: level - Math.exp(logSlope) * middle,
    ceiling: prevalence + (1 - prevalence) * sigmoid(room),
  });

  function posteriorAt(point: readonly number[]): Surface {
    const curve = curveAt(point);
    const gradient = PRIORS.map(({ centre, spread }, j) => (point[j] - centre) / spread ** 2);
    const curvature = PRIORS.map(({ spread }, j) => PRIORS.map((_, k) => Number(j === k) / spread ** 2));
    let loss = sum(PRIORS, ({ centre, spread }, j) => ((point[j] - centre) / spread) ** 2 / 2);
    for (const [i, score] of scores.entries()) {
      const odds = calibratedLogit(curve, score) + enrichment;
      const fitted = sigmoid(odds);
      const unbent = sigmoid(logit(curve.ceiling) - curve.slope * score - curve.intercept);
      const derivatives = [
        unbent * curve.slope * (score - middle),
        unbent,
        ((1 - unbent) * sigmoid(point[2])) / curve.ceiling,
      ];
      loss += logSum(0, odds) - targets[i] * odds;
      for (let j = 0; j < derivatives.length; j++) {
        gradient[j] += (fitted - targets[i]) * derivatives[j];
        for (let k = 0; k < derivatives.length; k++)
          curvature[j][k] += fitted * (1 - fitted) * derivatives[j] * derivatives[k];
      }
    }
    return { loss, gradient, curvature };
  }

  return curveAt(minimise(posteriorAt, [PRIORS[0].centre, logit(prevalence), PRIORS[2].centre]));
}

/** The lowest threshold that at least `specificity` of the negatives do not exceed. */
export function operatingPoint(
  scores: readonly number[],
  labels: readonly number[],
  specificity: number,
): number {
  const negatives = scores.filter((_, i) => labels[i] === 0).sort((a, b) => a - b);
  return negatives.at(Math.ceil(specificity * negatives.length - 1e-9) - 1) ?? 1;
}

/** The share of the cases with this label that are flagged, or null where there are none. */
export const shareFlagged = (
  flags: readonly boolean[],
  labels: readonly number[],
  label: 0 | 1,
): number | null =>
  mean(
    flags.filter((_, i) => labels[i] === label),
    Number,
  ) ?? null;
