// Adam, as PyTorch's SparseAdam has it: a row that the batch did not touch keeps its weights and moments.
import { TABLES, type Tables } from '../fastmpn.ts';
import type { RowGradient, SparseGradient } from './sparse.ts';

export const rowWidth = (table: keyof Tables, dimensions: number): number =>
  table === 'embeddings' || table === 'heads' ? dimensions : 1;

export interface Adam {
  readonly mean: Tables;
  readonly square: Tables;
  /** For each row, its share of the rate. */
  readonly paces: Tables;
}

const BETA_1 = 0.9;
const BETA_2 = 0.999;
const EPSILON = 1e-6;

function moveRow(
  weights: Float32Array,
  mean: Float32Array,
  square: Float32Array,
  start: number,
  stride: number,
  { values, at, scale }: RowGradient,
  width: number,
): void {
  const [toMean, toSquare] = [(1 - BETA_1) * scale, (1 - BETA_2) * scale * scale];
  for (let k = at, i = start, end = at + width; k < end; k++, i++) {
    const gradient = values[k];
    const m = BETA_1 * mean[i] + toMean * gradient;
    const v = BETA_2 * square[i] + toSquare * gradient * gradient;
    mean[i] = m;
    square[i] = v;
    weights[i] -= (stride * m) / (Math.sqrt(v) + EPSILON);
  }
}

export function applyAdam(
  tables: Tables,
  adam: Adam,
  gradients: Readonly<Record<keyof Tables, SparseGradient>>,
  step: number,
  rate: number,
): void {
  const stride = (rate * Math.sqrt(1 - BETA_2 ** (step + 1))) / (1 - BETA_1 ** (step + 1));
  for (const name of TABLES) {
    const { width } = gradients[name];
    const [weights, mean, square, paces] = [tables, adam.mean, adam.square, adam.paces].map((of) => of[name]);
    gradients[name].drain((row, gradient) =>
      moveRow(weights, mean, square, row * width, stride * paces[row], gradient, width),
    );
  }
}
