// FastMPN (Yoon et al.). Each word of a report is a node, which hears from the words within distance d:
//   Mₙ = Σₐ eₐₙ rₐ      rₙ′ = (1 − ηₙ) Mₙ + ηₙ rₙ      report = Σₙ rₙ′, or maxₙ rₙ′
// A report touches few rows of the tables, so this is typed-array code and not a trace. The tests hold it
// against the same equations in TensorFlow.js.
import { sigmoid } from '../metrics/calibration.ts';
import { pairValue, type PairTable } from './pairs.ts';
import type { Architecture } from './recipe.ts';

export const TABLES = ['embeddings', 'gates', 'edges', 'heads', 'biases'] as const;

/**
 * embeddings [words, dimensions]; gates [words], the logits of η; edges [pairs + 1, 2], one weight for each
 * direction, where row 0 serves every pair that is not listed; heads [classes, dimensions]; biases [classes].
 */
export type Tables = Readonly<Record<(typeof TABLES)[number], Float32Array>>;

export interface Network extends Architecture {
  readonly tables: Tables;
  readonly pairs: PairTable;
}

/** One report's graph. Node n's term j is the word at n + j − distance; a term off either end weighs 0. */
export interface Pass {
  readonly words: Int32Array;
  /** For each term: which edge weight it uses, and the whole factor on its embedding. */
  readonly edgeOf: Int32Array;
  readonly factors: Float32Array;
  readonly summary: Float32Array;
  /** Under the max readout, the node that gave each dimension. */
  readonly winners: Int32Array;
}

function connect(
  { distance, pairs, tables: { gates, edges } }: Network,
  words: Int32Array,
): Pick<Pass, 'edgeOf' | 'factors'> {
  const width = 2 * distance + 1;
  const edgeOf = new Int32Array(words.length * width);
  const factors = new Float32Array(words.length * width);
  for (let n = 0; n < words.length; n++) factors[n * width + distance] = sigmoid(gates[words[n]]);
  for (let left = 0; left < words.length; left++) {
    for (let gap = 1, right = left + 1; gap <= distance && right < words.length; gap++, right++) {
      const row = 2 * pairValue(pairs, words[left], words[right]);
      const [toLeft, toRight] = [left * width + distance + gap, right * width + distance - gap];
      edgeOf[toLeft] = row + Number(row > 0 && words[right] > words[left]);
      edgeOf[toRight] = row + Number(row > 0 && words[left] > words[right]);
      factors[toLeft] = (1 - factors[toLeft - gap]) * edges[edgeOf[toLeft]];
      factors[toRight] = (1 - factors[toRight + gap]) * edges[edgeOf[toRight]];
    }
  }
  return { edgeOf, factors };
}

/** Under the sum readout the model is linear in its words: each has one weight, from all the nodes that hear it. */
export function bagWeights(
  { words, factors }: Pick<Pass, 'words' | 'factors'>,
  distance: number,
): Float32Array {
  const width = 2 * distance + 1;
  const weights = new Float32Array(words.length);
  for (let n = 0; n < words.length; n++)
    for (let a = Math.max(n - distance, 0); a <= n + distance && a < words.length; a++)
      weights[a] += factors[n * width + a - n + distance];
  return weights;
}

/** to[at…] += factor · from[start…], over `length` numbers. */
export function addScaled(
  to: Float32Array,
  at: number,
  factor: number,
  from: Float32Array,
  start: number,
  length: number,
): void {
  for (let k = 0; k < length; k++) to[at + k] += factor * from[start + k];
}

export function dot(a: Float32Array, b: Float32Array, start: number): number {
  let total = 0;
  let k = 0;
  // Four products for each addition to the total, which is what the processor would otherwise wait for.
  for (let at = start; k + 3 < a.length; k += 4, at += 4)
    total += a[k] * b[at] + a[k + 1] * b[at + 1] + (a[k + 2] * b[at + 2] + a[k + 3] * b[at + 3]);
  for (; k < a.length; k++) total += a[k] * b[start + k];
  return total;
}

/** The hot loop. The five nearest terms are summed and compared in one sweep; any others are added first. */
function maxOverNodes(
  { dimensions, distance, tables: { embeddings } }: Network,
  { words, factors, summary, winners }: Pass,
): void {
  const width = 2 * distance + 1;
  const last = words.length - 1;
  const rowAt = (position: number): number => words[Math.min(Math.max(position, 0), last)] * dimensions;
  const far = new Float32Array(dimensions);
  summary.fill(words.length > 0 ? -Infinity : 0);
  for (let n = 0; n <= last; n++) {
    const own = n * width + distance;
    if (distance > 2) far.fill(0);
    for (let gap = 3; gap <= distance; gap++) {
      addScaled(far, 0, factors[own - gap], embeddings, rowAt(n - gap), dimensions);
      addScaled(far, 0, factors[own + gap], embeddings, rowAt(n + gap), dimensions);
    }
    const r0 = rowAt(n - 2), r1 = rowAt(n - 1), r2 = rowAt(n), r3 = rowAt(n + 1), r4 = rowAt(n + 2); // prettier-ignore
    const f0 = factors[own - 2], f1 = factors[own - 1], f2 = factors[own], f3 = factors[own + 1], f4 = factors[own + 2]; // prettier-ignore
    for (let k = 0; k < dimensions; k++) {
      const before = f0 * embeddings[r0 + k] + f1 * embeddings[r1 + k];
      const after = f3 * embeddings[r3 + k] + f4 * embeddings[r4 + k];
      const value = before + after + (f2 * embeddings[r2 + k] + far[k]);
      if (value > summary[k]) {
        summary[k] = value;
        winners[k] = n;
      }
    }
  }
}

export function forward(network: Network, words: Int32Array): Pass {
  const { dimensions, distance, readout, tables } = network;
  const pass = {
    words,
    ...connect(network, words),
    summary: new Float32Array(dimensions),
    winners: new Int32Array(dimensions),
  };
  if (readout === 'max') maxOverNodes(network, pass);
  else
    bagWeights(pass, distance).forEach((weight, a) =>
      addScaled(pass.summary, 0, weight, tables.embeddings, words[a] * dimensions, dimensions),
    );
  return pass;
}

/** V · summary + b, for `count` classes from `first` on. */
export function logitsOf(
  { tables: { heads, biases } }: Network,
  summary: Float32Array,
  first: number,
  count: number,
): number[] {
  const logits: number[] = [];
  for (let row = first; row < first + count; row++)
    logits.push(biases[row] + dot(summary, heads, row * summary.length));
  return logits;
}

export function softmax(logits: readonly number[], temperature = 1): number[] {
  const top = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp((logit - top) / temperature));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

/** The derivative of direction · summary with respect to each of the pass's factors. */
export function factorSlopes(
  { dimensions, distance, readout, tables: { embeddings } }: Network,
  pass: Pass,
  direction: Float32Array,
): Float32Array {
  const { words, winners } = pass;
  const width = 2 * distance + 1;
  const slopes = new Float32Array(pass.factors.length);
  if (readout === 'sum') {
    words.forEach((word, a) => {
      const slope = dot(direction, embeddings, word * dimensions);
      for (let n = Math.max(a - distance, 0); n <= a + distance && n < words.length; n++)
        slopes[n * width + a - n + distance] = slope;
    });
    return slopes;
  }
  for (let k = 0; k < dimensions; k++) {
    const n = winners[k];
    for (let a = Math.max(n - distance, 0); a <= n + distance && a < words.length; a++)
      slopes[n * width + a - n + distance] += direction[k] * embeddings[words[a] * dimensions + k];
  }
  return slopes;
}
