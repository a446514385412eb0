// Calibration and review thresholds, from reports that the network was not trained on.
import { least, range, sum } from 'd3-array';
import type { CodingModel } from '../../packs/coding-pack.ts';
import type { CodeTables } from '../code-tables.ts';
import { evaluateCoding, type CodingEvaluation } from '../evaluation.ts';
import { forward, logitsOf, softmax } from '../fastmpn.ts';
import { DEFAULT_TARGET, type Codes } from '../fields.ts';
import { headRows } from '../heads.ts';
import { proposerFor, reviewerFor } from '../proposals.ts';
import { missesOf } from '../review.ts';
import { ascending } from '../rows.ts';
import { encoderOf } from '../tokens.ts';
import type { Model } from './start.ts';

/** Never below 1: a few reports that are all right are no reason to be surer than the network is. */
const TEMPERATURES = range(40).map((step) => 1.08 ** step);

/** Temperature scaling (Guo et al., 2017): the divisor of the logits with the least cross-entropy. */
export const fitTemperature = (cases: readonly { logits: readonly number[]; label: number }[]): number =>
  least(TEMPERATURES, (temperature) =>
    sum(cases, ({ logits, label }) => -Math.log(softmax(logits, temperature)[label] + 1e-12)),
  ) ?? 1;

export function settle(
  { vocabulary, heads, network }: Model,
  gradedSites: readonly string[],
  validation: readonly { text: string; labels: Codes }[],
  tables: CodeTables,
): { model: CodingModel; evaluation: CodingEvaluation } {
  const [encode, columns] = [encoderOf(vocabulary), ascending(network.dimensions)];
  const summaries = validation.map(({ text }) => forward(network, encode(text), columns).readout.summary);
  const calibrated = headRows(heads).map((rows, index) => {
    const { name, classes } = heads[index];
    const cases = validation.flatMap(({ labels }, report) => {
      const label = name === 'kind' ? -1 : classes.indexOf(labels[name] ?? '');
      return label < 0 ? [] : [{ label, logits: logitsOf(network, summaries[report], rows, columns) }];
    });
    return { name, classes: [...classes], temperature: fitTemperature(cases), misses: [] };
  });

  const { dimensions, distance, readout } = network;
  const draft = {
    architecture: { dimensions, distance, readout },
    vocabulary: [...vocabulary],
    gradedSites: [...gradedSites],
    heads: calibrated,
  };
  const propose = proposerFor(draft, network, tables);
  const results = validation.map(({ text, labels }, report) => ({
    labels,
    coding: propose(text, summaries[report]),
  }));
  const model = {
    ...draft,
    heads: calibrated.map((head) => {
      const { name } = head;
      if (name === 'kind') return head;
      const outcomes = results
        .filter(({ labels, coding }) => labels[name] !== undefined && !coding[name].review)
        .map(({ labels, coding }) => ({
          confidence: coding[name].confidence,
          right: coding[name].code === labels[name],
        }));
      return { ...head, misses: missesOf(outcomes) };
    }),
  };
  const review = reviewerFor(model, DEFAULT_TARGET);
  const evaluation = evaluateCoding(
    results.map(({ labels, coding }) => ({ labels, coding: review(coding) })),
  );
  return { model, evaluation };
}
