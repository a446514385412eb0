// What a trunk carries in order to run in 8 bits. None of it is an image, or any patient's features.
import { max, mean, range } from 'd3-array';
import { row, within, type Arrays, type NdArray } from '../../engine/arrays.ts';
import type { ScreeningModel } from '../../packs/manifest.ts';
import { headName } from '../ensemble.ts';

export type EightBitRecord = Readonly<{
  /** These three are the engine's ranges. */
  low: NdArray;
  high: NdArray;
  mean: NdArray;
  /** One number: how many of the first convolutions stay in float32. */
  kept: NdArray;
  /** What 8 bits add to each feature on average, which is taken off again. */
  bias: NdArray;
  /** [images, features]: what is then left of the difference from float32, on images that set no range. */
  errors: NdArray;
  /** The float32 features of the test pattern. */
  pattern: NdArray;
  /** One number: how far from those 8 bits were. */
  patternError: NdArray;
}>;

/** The parts of a pack that turn features into scores. */
export interface Scorer {
  readonly manifest: Pick<ScreeningModel, 'findings' | 'members' | 'fusion' | 'preprocessing'>;
  readonly heads: Arrays;
}

/** Images differ in how noisy they are, so the worst of thousands lies further out than a normal law's would. */
const DEVIATIONS = 6;

/**
 * How far a trunk's `errors` can be expected to move a calibrated logit, at worst. It takes them through the pack's
 * heads as they are now, so it still holds when fine-tuning has changed those.
 */
export function expectedGap({ manifest, heads }: Scorer, trunk: number, errors: NdArray): number {
  // The paper's own fusion does not follow its members' logits, so their errors say nothing of its own.
  if (manifest.fusion.form === 'literal') return Infinity;
  const weights = manifest.members.flatMap((member, index) =>
    member.trunk === trunk ? [within(headName(index), heads).weight] : [],
  );
  const gaps = manifest.findings.map(({ calibration }, finding) => {
    const head = new Float32Array(errors.shape[1]);
    for (const weight of weights)
      row(weight, finding).data.forEach((value, i) => (head[i] += value / weights.length));
    const moves = range(errors.shape[0]).map(
      (image) => calibration.slope * dot(head, row(errors, image).data),
    );
    return Math.max(
      DEVIATIONS * Math.sqrt(mean(moves, (move) => move ** 2) ?? NaN),
      max(moves, Math.abs) ?? NaN,
    );
  });
  return Math.max(...gaps);
}

function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}
