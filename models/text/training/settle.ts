// Calibration and review thresholds, from reports that the network was not trained on.
import { least, range, sum } from 'd3-array';
import type { CodingModel } from '../../packs/coding-pack.ts';
import type { CodeTables } from '../code-tables.ts';
import { createCoder } from '../coder.ts';
import { evaluateCoding, type CodingEvaluation } from '../evaluation.ts';
import { forward, logitsOf, softmax } from '../fastmpn.ts';
import { DEFAULT_TARGET, type Codes } from '../fields.ts';
import { firstRows } from '../heads.ts';
import { missesOf } from '../review.ts';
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
  const encode = encoderOf(vocabulary);
  const summaries = validation.map(({ text }) => forward(network, encode(text)).summary);
  const calibrated = firstRows(heads).map((first, index) => {
    const { name, classes } = heads[index];
    const cases = validation.flatMap(({ labels }, report) => {
      const label = name === 'kind' ? -1 : classes.indexOf(labels[name] ?? '');
      return label < 0
        ? []
        : [{ label, logits: logitsOf(network, summaries[report], first, classes.length) }];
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
  const codeAll = (model: CodingModel, target?: number): Parameters<typeof evaluateCoding>[0] => {
    const coder = createCoder(model, network, tables, target);
    return validation.map(({ text, labels }) => ({ labels, coding: coder.code(text) }));
  };
  const results = codeAll(draft);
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
  return { model, evaluation: evaluateCoding(codeAll(model, DEFAULT_TARGET)) };
}
