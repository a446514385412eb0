// What every part of the report is made of. The `html` tag escapes whatever is put into it.
import { html } from 'hono/html';
import { ENOUGH_POSITIVES } from '../../models/cxr/evaluation.ts';
import type { Estimate } from '../../models/metrics/auc.ts';

export type Markup = ReturnType<typeof html>;
export type Content = Markup | string | number | false | readonly Content[];

export const NONE = '–';

export const decimal = (value: number, digits = 3, signDisplay: 'negative' | 'always' = 'negative'): string =>
  value
    .toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay })
    .replace('-', '−');

/** A bound that rounds to zero keeps its sign, which says on which side it fell. */
export const signed = (value: number): string => decimal(value, 3, 'always');

export const share = (value: number | null): string =>
  value === null ? NONE : `${decimal(100 * value, 1)}%`;

export const interval = (estimate: Estimate | null, format: (value: number) => string = decimal): Content =>
  estimate
    ? html`${format(estimate.value)} <small>${format(estimate.low)} to ${format(estimate.high)}</small>`
    : NONE;

/** The mark on a figure with too few positives behind it. */
export const dagger = (positives: number): string => (positives < ENOUGH_POSITIVES ? '†' : '');

/** A row's first cell names it. `foot` is the row of the mean. */
export function table(
  head: readonly Content[],
  rows: readonly (readonly Content[])[],
  foot?: readonly Content[],
): Markup {
  const row = ([name, ...cells]: readonly Content[]): Markup =>
    html`<tr>
      <th scope="row">${name}</th>
      ${cells.map((cell) => html`<td>${cell}</td>`)}
    </tr>`;
  return html`<table>
    <thead>
      <tr>
        ${head.map((cell) => html`<th scope="col">${cell}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(row)}
    </tbody>
    ${
      foot &&
      html`<tfoot>
        ${row(foot)}
      </tfoot>`
    }
  </table>`;
}
