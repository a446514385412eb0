// From a report's text to its codes, and to the words that drove them.
import { range, sum } from 'd3-array';
import type { CodingModel } from '../packs/coding-pack.ts';
import type { CodeTables } from './code-tables.ts';
import { forward, type Network, type Pass } from './fastmpn.ts';
import { byField, type Coding, type Evidence, type Field } from './fields.ts';
import { headRows } from './heads.ts';
import { proposerFor, reviewerFor } from './proposals.ts';
import { ascending } from './rows.ts';
import { encoderOf, spansOf } from './tokens.ts';

const EVIDENCE = { most: 25, weakest: 0.1 };

export interface ReportCoder {
  code(text: string): Coding;
  explain(text: string): Record<Field, Evidence[]>;
}

/** Each word's share of direction · summary: exact, since the summary is a weighted sum of embeddings. */
function contributions(
  { distance }: Network,
  { graph: { factors }, readout }: Pass,
  direction: Float32Array,
): Float32Array {
  const width = 2 * distance + 1;
  const shares = new Float32Array(factors.length / width);
  readout.factorSlopes(direction).forEach((slope, term) => {
    if (slope !== 0) shares[Math.floor(term / width) + (term % width) - distance] += slope * factors[term];
  });
  return shares;
}

export function createCoder(
  model: CodingModel,
  network: Network,
  tables: CodeTables,
  target: number,
): ReportCoder {
  const { dimensions, tables: weights } = network;
  const [encode, columns] = [encoderOf(model.vocabulary), ascending(dimensions)];
  const [propose, review] = [proposerFor(model, network, tables), reviewerFor(model, target)];
  const passOver = (text: string): Pass => forward(network, encode(text), columns);

  return {
    code: (text) => review(propose(text, passOver(text).readout.summary)),
    explain(text) {
      const pass = passOver(text);
      const [coding, spans] = [propose(text, pass.readout.summary), spansOf(text)];
      return byField((field) => {
        const [head, chosen] = [model.heads.findIndex(({ name }) => name === field), coding[field].code];
        if (chosen === null) return [];
        // What tells the chosen code from the average one.
        const rows = headRows(model.heads)[head];
        const own = rows[model.heads[head].classes.indexOf(chosen)];
        const weightOf = (row: number, k: number): number => weights.heads[row * dimensions + k];
        const direction = pass.readout.summary.map(
          (_, k) => weightOf(own, k) - sum(rows, (row) => weightOf(row, k)) / rows.length,
        );
        const shares = contributions(network, pass, direction);
        const best = range(shares.length)
          .sort((a, b) => shares[b] - shares[a])
          .slice(0, EVIDENCE.most);
        return best
          .filter((word) => shares[word] > 0 && shares[word] >= EVIDENCE.weakest * shares[best[0]])
          .map((word) => ({ ...spans[word], weight: shares[word] / shares[best[0]] }))
          .sort((a, b) => a.start - b.start);
      });
    },
  };
}
