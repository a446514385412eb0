// Adam, as PyTorch's SparseAdam has it: a row that the batch did not touch keeps its weights and moments.
import { TABLES, type Tables } from '../fastmpn.ts';
import type { SparseGradient } from './sparse.ts';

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
    const [weights, mean, square] = [tables[name], adam.mean[name], adam.square[name]];
    const paces = adam.paces[name];
    gradients[name].drain((row, values, at) => {
      const own = stride * paces[row];
      for (let k = at, i = row * width; k < at + width; k++, i++) {
        const gradient = values[k];
        const m = BETA_1 * mean[i] + (1 - BETA_1) * gradient;
        const v = BETA_2 * square[i] + (1 - BETA_2) * gradient * gradient;
        mean[i] = m;
        square[i] = v;
        weights[i] -= (own * m) / (Math.sqrt(v) + EPSILON);
      }
    });
  }
}
