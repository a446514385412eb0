import { flatRollup, mean } from 'd3-array';
import { f1Scores } from '../metrics/f1.ts';
import { byField, FIELDS, type Codes, type Coding, type Field } from './fields.ts';

const CONFUSIONS = 3;
export const SHARES = [0.25, 0.5, 0.75, 0.9, 1];

export interface FieldResult {
  readonly labelled: number;
  readonly microF1: number | null;
  readonly macroF1: number | null;
  /** The share not sent to review, and the accuracy among those. */
  readonly autoCoded: number | null;
  readonly autoAccuracy: number | null;
  /** The accuracy if each of `SHARES` of the codes, the most confident, were auto-coded. */
  readonly accuracyByShare: (number | null)[];
  readonly confusions: { readonly truth: string; readonly proposed: string; readonly count: number }[];
}

export interface CodingEvaluation {
  readonly reports: number;
  readonly fields: Record<Field, FieldResult>;
  /** Of every field's micro and macro F1. */
  readonly meanF1: number | null;
}

/** A report without a field's label is left out of that field. */
export function evaluateCoding(results: readonly { labels: Codes; coding: Coding }[]): CodingEvaluation {
  const fields = byField((field): FieldResult => {
    const cases = results
      .flatMap(({ labels: { [field]: truth }, coding }) =>
        truth === undefined ? [] : [{ ...coding[field], truth, proposed: coding[field].code }],
      )
      .sort((a, b) => b.confidence - a.confidence);
    const accuracy = (some: typeof cases): number | null =>
      mean(some, ({ truth, proposed }) => Number(truth === proposed)) ?? null;
    const { micro, macro } = f1Scores(cases);
    const wrong = cases.filter(({ truth, proposed }) => truth !== proposed);
    return {
      labelled: cases.length,
      microF1: micro,
      macroF1: macro,
      autoCoded: mean(cases, ({ review }) => Number(!review)) ?? null,
      autoAccuracy: accuracy(cases.filter(({ review }) => !review)),
      accuracyByShare: SHARES.map((share) => accuracy(cases.slice(0, Math.ceil(share * cases.length)))),
      confusions: flatRollup(
        wrong,
        (same) => same.length,
        ({ truth }) => truth,
        ({ proposed }) => proposed ?? 'none',
      )
        .sort((a, b) => b[2] - a[2])
        .slice(0, CONFUSIONS)
        .map(([truth, proposed, count]) => ({ truth, proposed, count })),
    };
  });
  return {
    reports: results.length,
    fields,
    meanF1: mean(FIELDS.flatMap((field) => [fields[field].microF1, fields[field].macroF1])) ?? null,
  };
}
