// FastMPN (Yoon et al.). Each word of a report is a node, which hears from the words within distance d:
//   Mₙ = Σₐ eₐₙ rₐ      rₙ′ = (1 − ηₙ) Mₙ + ηₙ rₙ      report = Σₙ rₙ′, or maxₙ rₙ′
// A report touches few rows of the tables, so this is typed-array code and not a trace. The tests hold it
// against the same equations in TensorFlow.js.
import { sigmoid } from '../metrics/calibration.ts';
import { pairValues, type PairTable } from './pairs.ts';
import { maxOverNodes, sumOverNodes, type Bag, type Maximum } from './readout.ts';
import type { Architecture } from './recipe.ts';
import { dotRows } from './rows.ts';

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

/** One report's graph. Node n's term j is the word `heard[n + j]`; a term off either end of the text weighs 0. */
export interface Graph {
  /** The report's words, with `distance` of padding at each end. */
  readonly heard: Int32Array;
  /** For each term: which edge weight it uses, and the whole factor on its embedding. */
  readonly edgeOf: Int32Array;
  readonly factors: Float32Array;
}

function connect({ distance, pairs, tables: { gates, edges } }: Network, words: Int32Array): Graph {
  const width = 2 * distance + 1;
  const heard = new Int32Array(words.length + 2 * distance);
  heard.set(words, distance);
  const edgeOf = new Int32Array(words.length * width);
  const factors = new Float32Array(words.length * width);
  for (let gap = 1; gap <= distance; gap++) {
    const listed = pairValues(pairs, words, gap);
    for (let left = 0, right = gap; right < words.length; left++, right++) {
      const row = 2 * listed[left];
      // Sign bits say which word has the higher ID, and whether the pair is listed, without a branch.
      const rise = words[right] - words[left];
      edgeOf[left * width + distance + gap] = row + (((0 - row) & (0 - rise)) >>> 31);
      edgeOf[right * width + distance - gap] = row + (((0 - row) & rise) >>> 31);
    }
  }
  for (let n = 0; n < words.length; n++) {
    const kept = sigmoid(gates[words[n]]);
    for (let j = Math.max(distance - n, 0); j < Math.min(width, words.length + distance - n); j++)
      factors[n * width + j] = (1 - kept) * edges[edgeOf[n * width + j]];
    factors[n * width + distance] = kept;
  }
  return { heard, edgeOf, factors };
}

export interface Pass {
  readonly graph: Graph;
  readonly readout: Bag | Maximum;
}

/** Works out only the dimensions in `columns`: those that dropout leaves, or all. */
export function forward(network: Network, words: Int32Array, columns: Int32Array): Pass {
  const graph = connect(network, words);
  return {
    graph,
    readout: (network.readout === 'max' ? maxOverNodes : sumOverNodes)(network, graph, columns),
  };
}

/** V · summary + b, for the classes in `rows`. */
export function logitsOf(
  { dimensions, tables: { heads, biases } }: Network,
  summary: Float32Array,
  rows: Int32Array,
  columns: Int32Array,
): number[] {
  const logits = dotRows({ table: heads, width: dimensions, rows, columns }, summary);
  for (let index = 0; index < rows.length; index++) logits[index] += biases[rows[index]];
  return logits;
}

export function softmax(logits: readonly number[], temperature = 1): number[] {
  const weights = logits.slice();
  let top = -Infinity;
  let total = 0;
  for (const logit of logits) if (logit > top) top = logit;
  for (let i = 0; i < weights.length; i++) total += weights[i] = Math.exp((logits[i] - top) / temperature);
  for (let i = 0; i < weights.length; i++) weights[i] /= total;
  return weights;
}
