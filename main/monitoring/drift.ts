// A site's scores against the pack's own. The manifest holds no distribution of scores. It does hold each finding's
// prevalence, which is the mean of calibrated probabilities, and the error rates at its operating point.
import { isShown } from '../../models/cxr/shown.ts';
import { proportion, type Proportion } from '../../models/metrics/proportion.ts';
import type { Finding, Manifest } from '../../models/packs/manifest.ts';

/** For 99% intervals: at 95%, one of a pack's many findings would often stand out by chance. */
const Z = 2.575829;

/** Fewer images than this are likely to be a few patients, whom an interval would take for many. */
export const FEWEST_IMAGES = 50;

export interface Drift {
  readonly name: string;
  readonly flagged: number;
  readonly observed: Proportion;
  /** The share that the pack flags in its own population. Null where it was never measured. */
  readonly expected: Proportion | null;
  readonly meanProbability: number;
  readonly prevalence: number | null;
  readonly verdict: 'higher' | 'lower' | 'no clear change' | 'too few' | 'no reference';
}

/**
 * prevalence × sensitivity + (1 − prevalence) × false positive rate. Both rates are estimates from the validation
 * images, and their intervals are combined by Zou's method (MOVER).
 */
export function expectedShare({ prevalence, validation }: Finding, images: number): Proportion | null {
  const { sensitivity, falsePositiveRate, counted } = validation;
  if (prevalence === null || sensitivity === null || falsePositiveRate === null) return null;
  // After fine-tuning, the positives may be those of an earlier and larger validation.
  const { positives, negatives } = counted ?? {
    positives: validation.positives,
    negatives: Math.max(images - validation.positives, 1),
  };
  const hits = proportion(sensitivity * positives, positives, Z);
  const alarms = proportion(falsePositiveRate * negatives, negatives, Z);
  const value = prevalence * hits.value + (1 - prevalence) * alarms.value;
  const reach = (end: 'low' | 'high'): number =>
    Math.hypot(prevalence * (hits[end] - hits.value), (1 - prevalence) * (alarms[end] - alarms.value));
  return { value, low: value - reach('low'), high: value + reach('high') };
}

function verdictOn(observed: Proportion, expected: Proportion | null, images: number): Drift['verdict'] {
  if (!expected) return 'no reference';
  if (images < FEWEST_IMAGES) return 'too few';
  if (observed.low > expected.high) return 'higher';
  return observed.high < expected.low ? 'lower' : 'no clear change';
}

/** `sums` are over `images` images, by finding. */
export const driftOf = (
  { findings, validation }: Manifest,
  sums: ReadonlyMap<string, { flagged: number; probability: number }>,
  images: number,
): Drift[] =>
  findings.filter(isShown).flatMap((finding) => {
    const { name, prevalence } = finding;
    const sum = sums.get(name);
    if (!sum) return [];
    const [observed, expected] = [
      proportion(sum.flagged, images, Z),
      expectedShare(finding, validation.images),
    ];
    const verdict = verdictOn(observed, expected, images);
    return {
      name,
      flagged: sum.flagged,
      observed,
      expected,
      meanProbability: sum.probability / images,
      prevalence,
      verdict,
    };
  });
