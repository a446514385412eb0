// The report's tables. Findings run down the page, where the paper has them across.
import { groups, max } from 'd3-array';
import { html } from 'hono/html';
import type { PairedComparison, Pairing } from '../../models/cxr/comparison.ts';
import {
  ENOUGH_POSITIVES,
  type Comparison,
  type Evaluation,
  type FindingResult,
} from '../../models/cxr/evaluation.ts';
import type { Estimate } from '../../models/metrics/auc.ts';
import { counted, spoken } from '../wording.ts';
import {
  dagger,
  decimal,
  interval,
  NONE,
  share,
  signed,
  table,
  type Content,
  type Markup,
} from './markup.ts';
import { forest } from './plots.ts';

/** The paper's three rows for an architecture. */
export const METHODS = [
  { method: 'member', title: 'Single' },
  { method: 'average', title: 'Average' },
  { method: 'fusion', title: 'GNN' },
] as const;

interface Named {
  readonly finding: string;
  readonly positives: number;
}

const HEAD = ['Finding', 'Positives'];
const start = ({ finding, positives }: Named): Content[] => [
  spoken(finding) + dagger(positives),
  decimal(positives, 0),
];
const meanStart = ({ findings }: { findings: number }): Content[] => [
  `Mean of ${findings}`,
  `≥ ${ENOUGH_POSITIVES}`,
];
const isCommon = ({ positives }: Named): boolean => positives >= ENOUGH_POSITIVES;

export function aucTable({ findings, mean }: Evaluation): Markup {
  const cells = ({ auc }: Comparison): Content[] => {
    const estimates = METHODS.map(({ method }) => auc[method]);
    const best = decimal(max(estimates, (each) => each?.value) ?? 0);
    return estimates.map((each) =>
      each && decimal(each.value) === best ? html`<b>${interval(each)}</b>` : interval(each),
    );
  };
  return table(
    [...HEAD, ...METHODS.map(({ title }) => title)],
    findings.map((result) => [...start(result), ...cells(result)]),
    [...meanStart(mean), ...cells(mean)],
  );
}

export function operatingTable({ findings }: Evaluation): Markup {
  const pair = (title: string): Content[] => [
    html`${title} <small>Sens.</small>`,
    html`<small>Spec.</small>`,
  ];
  const shares = (...values: (number | null | undefined)[]): string[] =>
    values.map((value) => (typeof value === 'number' ? decimal(value) : NONE));
  return table(
    [...HEAD, ...METHODS.flatMap(({ title }) => pair(title)), ...pair('In use')],
    findings.map(({ youden, sensitivity, falsePositiveRate, ...result }) => [
      ...start(result),
      ...METHODS.flatMap(({ method }) => shares(youden[method]?.sensitivity, youden[method]?.specificity)),
      ...shares(sensitivity, falsePositiveRate === null ? null : 1 - falsePositiveRate),
    ]),
  );
}

export function gainTable({ findings, mean }: Evaluation): Markup {
  const columns = (['residual', 'literal'] as const).map((form) => ({
    form,
    ...forest([mean, ...findings.filter(isCommon)].map(({ gain }) => gain[form])),
  }));
  const excludesZero = (gain: Estimate | null): boolean => gain !== null && gain.low * gain.high > 0;
  const cells = ({ gain }: Comparison, enough: boolean): Content[] =>
    columns.flatMap(({ form, bar }) => [
      interval(gain[form], signed),
      bar(gain[form], enough && excludesZero(gain[form])),
    ]);
  return table(
    [...HEAD, 'Residual form', columns[0].scale, 'Literal form', columns[1].scale],
    findings.map((result) => [...start(result), ...cells(result, isCommon(result))]),
    [...meanStart(mean), ...cells(mean, true)],
  );
}

export function rivalTable({ findings, mean }: PairedComparison): Markup {
  const { scale, bar } = forest([mean, ...findings.filter(isCommon)].map(({ gain }) => gain));
  const cells = ({ auc, otherAuc, gain, verdict }: Pairing): Content[] => [
    interval(auc),
    interval(otherAuc),
    interval(gain, signed),
    bar(gain, verdict !== 'cannot tell'),
    verdict,
  ];
  return table(
    [...HEAD, 'This pack', 'The other', 'Difference', scale, 'Verdict'],
    findings.map((result) => [...start(result), ...cells(result)]),
    [...meanStart(mean), ...cells(mean)],
  );
}

export function brierTable({ findings }: Evaluation): Markup {
  const fine = (value: number): string => decimal(value, 4);
  const cells = ({ brier }: FindingResult): Content[] => {
    if (!brier) return [NONE, NONE, NONE, NONE];
    const { prevalence, pack, constant } = brier;
    return [
      share(prevalence),
      interval(pack, fine),
      fine(constant),
      share(pack && constant > 0 ? 1 - pack.value / constant : null),
    ];
  };
  return table(
    [...HEAD, 'Stated prevalence', 'Brier score', 'Always the prevalence', 'Error removed'],
    findings.map((result) => [...start(result), ...cells(result)]),
  );
}

export function subgroupTables({ findings, subgroups }: Evaluation): Markup[] {
  const cell = (auc: Estimate | null, count: string): Markup =>
    html`${interval(auc)} <small class="count">${count}</small>`;
  return groups(subgroups, ({ by }) => by).map(([by, own]) => {
    const heads = own.map(({ group, images }) => html`${group} <small>${counted(images, 'image')}</small>`);
    const rows = findings.map(({ finding }, index) => [
      spoken(finding),
      ...own.map((group) => {
        const { auc, positives } = group.findings[index];
        return cell(auc, dagger(positives) + decimal(positives, 0));
      }),
    ]);
    const means = [
      `Mean of ${max(own, ({ mean }) => mean.findings) ?? 0}`,
      ...own.map(({ mean }) => cell(mean.auc, '')),
    ];
    return html`<h3>By ${by}</h3>
      ${table(['Finding', ...heads], rows, means)}`;
  });
}
