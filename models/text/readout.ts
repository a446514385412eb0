// From a report's graph to one vector: report = Σₙ rₙ′, or maxₙ rₙ′.
import type { Graph, Network } from './fastmpn.ts';
import { addRows, dotRows } from './rows.ts';

/** Some `columns` of the embeddings, read out. Every vector here has one number for each of them. */
export interface Readout {
  readonly summary: Float32Array;
  /** The derivative of direction · summary with respect to each of the graph's factors. */
  factorSlopes(direction: Float32Array): Float32Array;
}

/** The summary is linear in the words: each different one has a weight, from all the nodes that hear it. */
export interface Bag extends Readout {
  readonly words: Int32Array;
  readonly weights: Float32Array;
}

export interface Maximum extends Readout {
  /** The first node that gave each column. */
  readonly winners: Int32Array;
}

export function sumOverNodes(
  { dimensions, distance, tables }: Network,
  { heard, factors }: Graph,
  columns: Int32Array,
): Bag {
  const width = 2 * distance + 1;
  const nodes = factors.length / width;
  const places = new Map<number, number>();
  const placeOf = new Int32Array(heard.length);
  const different = new Int32Array(nodes);
  for (let a = distance; a < distance + nodes; a++) {
    let place = places.get(heard[a]);
    if (place === undefined) places.set(heard[a], (place = places.size));
    different[(placeOf[a] = place)] = heard[a];
  }
  const weights = new Float32Array(places.size);
  for (let n = 0; n < nodes; n++)
    for (let j = 0; j < width; j++) weights[placeOf[n + j]] += factors[n * width + j];

  const words = different.subarray(0, places.size);
  const block = { table: tables.embeddings, width: dimensions, rows: words, columns };
  const summary = new Float32Array(columns.length);
  addRows(block, weights, summary);
  return {
    summary,
    words,
    weights,
    factorSlopes(direction) {
      const dots = dotRows(block, direction);
      const slopes = new Float32Array(factors.length);
      for (let n = 0; n < nodes; n++)
        for (let j = Math.max(distance - n, 0); j < Math.min(width, nodes + distance - n); j++)
          slopes[n * width + j] = dots[placeOf[n + j]];
      return slopes;
    },
  };
}

/** The hot loop, for d = 2: three nodes at a time, which share most of their words. Returns how many it took. */
// prettier-ignore
function maxOverTriples(
  table: Float32Array,
  dimensions: number,
  { heard, factors: f }: Graph,
  columns: Int32Array,
  summary: Float32Array,
  winners: Int32Array,
): number {
  const start = (a: number): number => heard[a] * dimensions;
  let n = 0;
  for (let t = 0; t + 15 <= f.length; n += 3, t += 15) {
    const r0 = start(n), r1 = start(n + 1), r2 = start(n + 2), r3 = start(n + 3);
    const r4 = start(n + 4), r5 = start(n + 5), r6 = start(n + 6);
    const x0 = f[t], x1 = f[t + 1], x2 = f[t + 2], x3 = f[t + 3], x4 = f[t + 4];
    const y0 = f[t + 5], y1 = f[t + 6], y2 = f[t + 7], y3 = f[t + 8], y4 = f[t + 9];
    const z0 = f[t + 10], z1 = f[t + 11], z2 = f[t + 12], z3 = f[t + 13], z4 = f[t + 14];
    for (let c = 0; c < columns.length; c++) {
      const k = columns[c];
      const e0 = table[r0 + k], e1 = table[r1 + k], e2 = table[r2 + k], e3 = table[r3 + k];
      const e4 = table[r4 + k], e5 = table[r5 + k], e6 = table[r6 + k];
      const x = x0 * e0 + x1 * e1 + x2 * e2 + x3 * e3 + x4 * e4;
      const y = y0 * e1 + y1 * e2 + y2 * e3 + y3 * e4 + y4 * e5;
      const z = z0 * e2 + z1 * e3 + z2 * e4 + z3 * e5 + z4 * e6;
      const best = summary[c];
      if (x > best || y > best || z > best) {
        const top = Math.max(x, y, z);
        summary[c] = top;
        // A repeated phrase must not win by the rounding of its first place's value.
        if (summary[c] > best) winners[c] = top === x ? n : top === y ? n + 1 : n + 2;
      }
    }
  }
  return n;
}

export function maxOverNodes(
  { dimensions, distance, tables: { embeddings: table } }: Network,
  graph: Graph,
  columns: Int32Array,
): Maximum {
  const { heard, factors } = graph;
  const width = 2 * distance + 1;
  const nodes = factors.length / width;
  const summary = new Float32Array(columns.length).fill(nodes > 0 ? -Infinity : 0);
  const winners = new Int32Array(columns.length);
  const node = new Float32Array(columns.length);
  const taken = distance === 2 ? maxOverTriples(table, dimensions, graph, columns, summary, winners) : 0;
  for (let n = taken; n < nodes; n++) {
    const block = { table, width: dimensions, rows: heard.subarray(n, n + width), columns };
    addRows(block, factors.subarray(n * width), node.fill(0));
    for (let c = 0; c < columns.length; c++)
      if (node[c] > summary[c]) {
        summary[c] = node[c];
        winners[c] = n;
      }
  }
  return {
    summary,
    winners,
    factorSlopes(direction) {
      const slopes = new Float32Array(factors.length);
      for (let c = 0; c < columns.length; c++) {
        const n = winners[c];
        for (let j = Math.max(distance - n, 0); j < Math.min(width, nodes + distance - n); j++)
          slopes[n * width + j] += direction[c] * table[heard[n + j] * dimensions + columns[c]];
      }
      return slopes;
    },
  };
}
