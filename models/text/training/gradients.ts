// Backpropagation into only the rows that a batch touches, and Adam over those rows.
import { mapValues } from '../../engine/arrays.ts';
import type { Random } from '../../engine/random.ts';
import {
  addScaled,
  bagWeights,
  factorSlopes,
  forward,
  logitsOf,
  softmax,
  TABLES,
  type Network,
  type Pass,
  type Tables,
} from '../fastmpn.ts';
import { firstRows, type Head } from '../heads.ts';

/** Gradients for some rows of a table. */
export class SparseRows {
  readonly rows: number[] = [];
  readonly width: number;
  values: Float32Array;
  readonly #places: Int32Array;

  constructor(table: Float32Array, width: number) {
    this.width = width;
    this.values = new Float32Array(256 * width);
    this.#places = new Int32Array(table.length / width).fill(-1);
  }

  /** Where `row` starts in `values`, which this may replace with a larger array. */
  open(row: number): number {
    if (this.#places[row] < 0) {
      this.#places[row] = this.rows.length * this.width;
      if (this.rows.push(row) * this.width > this.values.length) {
        const larger = new Float32Array(2 * this.values.length);
        larger.set(this.values);
        this.values = larger;
      }
    }
    return this.#places[row];
  }

  add(row: number, column: number, amount: number): void {
    const at = this.open(row) + column;
    this.values[at] += amount;
  }

  addRow(row: number, factor: number, vector: Float32Array): void {
    const at = this.open(row);
    addScaled(this.values, at, factor, vector, 0, this.width);
  }

  clear(): void {
    this.values.fill(0, 0, this.rows.length * this.width);
    for (const row of this.rows.splice(0)) this.#places[row] = -1;
  }
}

export type Gradients = Readonly<Record<keyof Tables, SparseRows>>;

export const rowWidth = (table: keyof Tables, dimensions: number): number =>
  table === 'embeddings' || table === 'heads' ? dimensions : 1;

export const gradientsFor = ({ tables, dimensions }: Network): Gradients =>
  mapValues(tables, (table, name) => new SparseRows(table, rowWidth(name, dimensions)));

function backward(network: Network, pass: Pass, direction: Float32Array, gradients: Gradients): void {
  const { distance, readout, tables } = network;
  const { words, factors, edgeOf, winners } = pass;
  const width = 2 * distance + 1;
  const slopes = factorSlopes(network, pass, direction);
  for (let n = 0; n < words.length; n++) {
    const own = n * width + distance;
    const kept = factors[own];
    let toGate = slopes[own];
    for (let term = own - distance; term <= own + distance; term++) {
      if (term === own || slopes[term] === 0) continue;
      gradients.edges.add(edgeOf[term], 0, slopes[term] * (1 - kept));
      toGate -= slopes[term] * tables.edges[edgeOf[term]];
    }
    if (toGate !== 0) gradients.gates.add(words[n], 0, toGate * kept * (1 - kept));
  }

  if (readout === 'sum') {
    bagWeights(pass, distance).forEach((weight, a) =>
      gradients.embeddings.addRow(words[a], weight, direction),
    );
    return;
  }
  direction.forEach((slope, k) => {
    if (slope === 0) return;
    const n = winners[k];
    for (let a = Math.max(n - distance, 0); a <= n + distance && a < words.length; a++)
      gradients.embeddings.add(words[a], k, slope * factors[n * width + a - n + distance]);
  });
}

/** Most of a head's hundreds of classes are this near their label, and are not worth a pass over their rows. */
const NEGLIGIBLE = 1e-4;

/** A report's word IDs, and its class under each head: −1 where it has no label, which trains the other heads. */
export interface Example {
  readonly words: Int32Array;
  readonly labels: ArrayLike<number>;
}

/** Adds one report's gradients, and returns its loss: the sum of its heads' cross-entropies. */
export function accumulate(
  network: Network,
  heads: readonly Head[],
  { words, labels }: Example,
  dropout: number,
  random: Random,
  gradients: Gradients,
): number {
  const { dimensions, tables } = network;
  const pass = forward(network, words);
  const mask = pass.summary.map(() => (random() < dropout ? 0 : 1 / (1 - dropout)));
  const summary = pass.summary.map((value, k) => value * mask[k]);
  const direction = new Float32Array(dimensions);
  let loss = 0;
  firstRows(heads).forEach((first, head) => {
    if (labels[head] < 0) return;
    const probabilities = softmax(logitsOf(network, summary, first, heads[head].classes.length));
    loss -= Math.log(Math.max(probabilities[labels[head]], Number.MIN_VALUE));
    probabilities.forEach((probability, index) => {
      const error = probability - Number(index === labels[head]);
      if (Math.abs(error) < NEGLIGIBLE) return;
      gradients.heads.addRow(first + index, error, summary);
      gradients.biases.add(first + index, 0, error);
      addScaled(direction, 0, error, tables.heads, (first + index) * dimensions, dimensions);
    });
  });
  backward(
    network,
    pass,
    direction.map((slope, k) => slope * mask[k]),
    gradients,
  );
  return loss;
}

export interface Adam {
  readonly mean: Tables;
  readonly square: Tables;
  /** For each row of `Gradients`, its share of the rate. */
  readonly paces: Tables;
}

const BETA_1 = 0.9;
const BETA_2 = 0.999;
const EPSILON = 1e-6;

/** Adam, as PyTorch's SparseAdam has it: a row that the batch did not touch keeps its weights and moments. */
export function applyAdam(
  tables: Tables,
  { mean: means, square: squares, paces }: Adam,
  gradients: Gradients,
  step: number,
  rate: number,
): void {
  const stride = (rate * Math.sqrt(1 - BETA_2 ** (step + 1))) / (1 - BETA_1 ** (step + 1));
  for (const name of TABLES) {
    const { rows, values, width } = gradients[name];
    const [weights, mean, square] = [tables[name], means[name], squares[name]];
    for (let place = 0; place < rows.length; place++) {
      const own = stride * paces[name][rows[place]];
      for (let k = place * width, i = rows[place] * width; k < (place + 1) * width; k++, i++) {
        const m = BETA_1 * mean[i] + (1 - BETA_1) * values[k];
        const v = BETA_2 * square[i] + (1 - BETA_2) * values[k] * values[k];
        mean[i] = m;
        square[i] = v;
        weights[i] -= (own * m) / (Math.sqrt(v) + EPSILON);
      }
    }
    gradients[name].clear();
  }
}
