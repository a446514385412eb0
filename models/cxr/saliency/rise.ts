// RISE, by a quicker estimate of the same map. The paper's map is E[f · M] / p for a score f and a mask M, which
// is E[f] + Cov(f, M) / p. Only the covariance varies over the image, and two things take noise out of it:
// - Each mask is paired with its complement. Their difference cancels E[f] and every even term of f.
// - f is regressed on M, as f ≈ w · M. Cov(f, M) is then Cov(M, M) · w, and Cov(M, M) is known exactly, so the
//   chance agreement of distant cells in a small sample leaves no mark.
import { range } from 'd3-array';
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import type { NdArray } from '../../engine/arrays.ts';
import { calibrate } from '../../metrics/calibration.ts';
import type { Manifest } from '../../packs/manifest.ts';
import type { Ensemble } from '../screener.ts';
import { axisCovariance, independentMask, KEPT, masked, render, type Mask } from './masks.ts';

/** The map is estimated at this many points each way: over two for each cell of a mask. */
export const SIDE = 16;

const SEED = 0;
/** Steadies the first maps, and fades as masks accumulate. Chosen on validation images. */
const RIDGE = 10;

/** Hilum's masks: the paper's, each followed by its complement. */
export function pairedMask(index: number): Mask {
  const mask = independentMask(SEED, index >> 1);
  return index % 2 === 0 ? mask : { ...mask, grid: mask.grid.map((cell) => 1 - cell) };
}

/** Each finding's calibrated probability under a mask: the fusion's, and then the plain average's. */
export async function scoreMask(
  { findings }: Manifest,
  ensemble: Ensemble,
  image: NdArray,
  mask: Mask,
): Promise<number[]> {
  // A masked image is often out of the range of 8 bits, but a map averages over hundreds of them.
  const { probabilities, logits } = (await ensemble(masked(image, mask), { guarded: false })).scores;
  return [
    ...probabilities,
    ...findings.map(({ calibration }, index) => calibrate(calibration, logits.average[index])),
  ];
}

/** From a row of scores for each of the first `pairedMask`s, Cov(f, M) for each column, at SIDE × SIDE points. */
export function estimate(scores: readonly (readonly number[])[]): number[][] {
  const pairs = range(0, scores.length, 2);
  const masks = new Matrix(pairs.map((index) => render(pairedMask(index), SIDE))).sub(KEPT);
  const differences = new Matrix(
    pairs.map((index) => scores[index].map((score, column) => (score - scores[index + 1][column]) / 2)),
  );
  const normal = masks.gram().add(Matrix.eye(SIDE ** 2, SIDE ** 2, RIDGE));
  const weights = new CholeskyDecomposition(normal).solve(masks.transposeMultiply(differences));
  const axis = new Matrix(axisCovariance(SIDE));
  return range(weights.columns).map((column) =>
    axis
      .mmul(Matrix.from1DArray(SIDE, SIDE, weights.getColumn(column)))
      .mmul(axis)
      .mul(KEPT * (1 - KEPT))
      .to1DArray(),
  );
}
