// How far the errors of 8 bits can move a pack's scores.
import { max, mean, range } from 'd3-array';
import { row, within, type Arrays, type NdArray } from '../../engine/arrays.ts';
import type { ScreeningModel } from '../../packs/manifest.ts';
import { headName } from '../ensemble.ts';
import { LARGEST_GAP } from '../precision.ts';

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

/** Whether a trunk, by its place in the pack, may run with a cut that has these errors. */
export type Verdict = (trunk: number, errors: NdArray) => boolean;

export const closeEnough =
  (pack: Scorer): Verdict =>
  (trunk, errors) =>
    expectedGap(pack, trunk, errors) <= LARGEST_GAP;

function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}
