// Backpropagation into only the rows that a batch touches, and only the dimensions that dropout leaves.
import type { Random } from '../../engine/random.ts';
import { forward, logitsOf, softmax, type Network, type Pass } from '../fastmpn.ts';
import { addRows } from '../rows.ts';
import { Cells, OuterProducts, Scalars } from './sparse.ts';

export interface Gradients {
  /** Under the max readout, only a winning node's words have a gradient, and only where it won. */
  readonly embeddings: Cells | OuterProducts;
  readonly gates: Scalars;
  readonly edges: Scalars;
  readonly heads: OuterProducts;
  readonly biases: Scalars;
}

export const gradientsFor = ({ tables, dimensions, readout }: Network): Gradients => ({
  embeddings: new (readout === 'max' ? Cells : OuterProducts)(tables.embeddings, dimensions),
  gates: new Scalars(tables.gates),
  edges: new Scalars(tables.edges),
  heads: new OuterProducts(tables.heads, dimensions),
  biases: new Scalars(tables.biases),
});

function backward(
  { distance, tables }: Network,
  { graph: { heard, factors, edgeOf }, readout }: Pass,
  columns: Int32Array,
  direction: Float32Array,
  { embeddings, gates, edges }: Gradients,
): void {
  const width = 2 * distance + 1;
  const slopes = readout.factorSlopes(direction);
  for (let n = 0, own = distance; own < factors.length; n++, own += width) {
    const kept = factors[own];
    let toGate = slopes[own];
    for (let term = own - distance; term <= own + distance; term++) {
      if (term === own || slopes[term] === 0) continue;
      edges.add(edgeOf[term], slopes[term] * (1 - kept));
      toGate -= slopes[term] * tables.edges[edgeOf[term]];
    }
    if (toGate !== 0) gates.add(heard[n + distance], toGate * kept * (1 - kept));
  }

  if ('weights' in readout && embeddings instanceof OuterProducts)
    embeddings.add(readout.words, readout.weights, columns, direction);
  if ('winners' in readout && embeddings instanceof Cells && factors.length > 0)
    for (let c = 0; c < columns.length; c++)
      for (let j = 0, n = readout.winners[c]; j < width; j++) {
        const slope = direction[c] * factors[n * width + j];
        if (slope !== 0) embeddings.add(heard[n + j], columns[c], slope);
      }
}

/** Most of a head's hundreds of classes are this near their label, and are not worth a pass over their rows. */
const NEGLIGIBLE = 1e-4;

/** A report's word IDs, and its class under each head: −1 where it has no label, which trains the other heads. */
export interface Example {
  readonly words: Int32Array;
  readonly labels: ArrayLike<number>;
}

function survivors(dimensions: number, dropout: number, random: Random): Int32Array {
  const columns = new Int32Array(dimensions);
  let count = 0;
  for (let k = 0; k < dimensions; k++) if (random() >= dropout) columns[count++] = k;
  return columns.subarray(0, count);
}

function scaled(vector: Float32Array, factor: number): Float32Array {
  for (let c = 0; c < vector.length; c++) vector[c] *= factor;
  return vector;
}

/** Adds one report's gradients, and returns its loss: the sum of its heads' cross-entropies. */
export function accumulate(
  network: Network,
  headRows: readonly Int32Array[],
  { words, labels }: Example,
  dropout: number,
  random: Random,
  gradients: Gradients,
): number {
  const { dimensions, tables } = network;
  const columns = survivors(dimensions, dropout, random);
  const pass = forward(network, words, columns);
  const summary = scaled(pass.readout.summary, 1 / (1 - dropout));

  const [wrong, errors] = [new Int32Array(tables.biases.length), new Float32Array(tables.biases.length)];
  let count = 0;
  let loss = 0;
  for (const [head, rows] of headRows.entries()) {
    if (labels[head] < 0) continue;
    const probabilities = softmax(logitsOf(network, summary, rows, columns));
    loss -= Math.log(Math.max(probabilities[labels[head]], Number.MIN_VALUE));
    for (let index = 0; index < rows.length; index++) {
      const error = probabilities[index] - (index === labels[head] ? 1 : 0);
      if (Math.abs(error) < NEGLIGIBLE) continue;
      gradients.biases.add(rows[index], error);
      wrong[count] = rows[index];
      errors[count++] = error;
    }
  }
  const block = { table: tables.heads, width: dimensions, rows: wrong.subarray(0, count), columns };
  gradients.heads.add(block.rows, errors.subarray(0, count), columns, summary);
  const direction = new Float32Array(columns.length);
  addRows(block, errors, direction);
  backward(network, pass, columns, scaled(direction, 1 / (1 - dropout)), gradients);
  return loss;
}
