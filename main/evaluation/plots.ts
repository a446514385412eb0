// The report's small plots. Lines differ in dash and marks in fill, so that none depends on colour.
import { max, nice } from 'd3-array';
import { html } from 'hono/html';
import type { Estimate } from '../../models/metrics/auc.ts';
import type { RocPoint } from '../../models/metrics/roc.ts';
import type { Content, Markup } from './markup.ts';

const SIDE = 150;

/** Shares of a plot's side, from its lower left corner, as SVG's coordinates. */
const place = (x: number, y: number): string => `${(x * SIDE).toFixed(1)},${((1 - y) * SIDE).toFixed(1)}`;

const dot = (x: number, y: number): Markup => html`<circle r="3" transform="translate(${place(x, y)})" />`;

/** Both axes run from 0 to `top`, as percentages. */
function square(label: string, [across, up]: readonly string[], top: number, marks: Content): Markup {
  const ticks = [0, 0.5, 1].map((share) => {
    const text = `${Number((100 * share * top).toPrecision(3))}%`;
    return html`<text x="${share * SIDE}" y="${SIDE + 12}">${text}</text>
      <text class="end" x="-4" y="${(1 - share) * SIDE + 3}">${text}</text>`;
  });
  return html`<svg class="plot" viewBox="-42 -6 206 186" role="img" aria-label="${label}">
    <path class="grid" d="M0,0H${SIDE}V${SIDE}H0ZM${SIDE / 2},0V${SIDE}M0,${SIDE / 2}H${SIDE}" />
    <path class="guide" d="M${place(0, 0)}L${place(1, 1)}" />
    ${ticks}
    <text x="${SIDE / 2}" y="${SIDE + 25}">${across}</text>
    <text transform="translate(-33,${SIDE / 2})rotate(-90)">${up}</text>
    ${marks}
  </svg>`;
}

/** A curve has a point for each case. Those that the eye could not tell apart are dropped, which bounds the file. */
function rocPath(curve: readonly RocPoint[]): string {
  const stepOf = ({ sensitivity, specificity }: RocPoint): number =>
    Math.floor(SIDE * sensitivity) + Math.floor(SIDE * (1 - specificity));
  const steps = curve.map(stepOf);
  const kept = curve.filter((_, at) => steps[at] !== steps[at - 1] || steps[at] !== steps[at + 1]);
  return `M${kept.map(({ sensitivity, specificity }) => place(1 - specificity, sensitivity)).join(' ')}`;
}

/** `curves` are keyed by the class that styles each. */
export const rocPlot = (
  finding: string,
  curves: Record<string, readonly RocPoint[]>,
  operating: RocPoint,
): Markup =>
  square(`ROC curves of ${finding}`, ['False positives', 'Sensitivity'], 1, [
    Object.entries(curves).map(([method, curve]) => html`<path class="${method}" d="${rocPath(curve)}" />`),
    dot(1 - operating.specificity, operating.sensitivity),
  ]);

export function calibrationPlot(
  finding: string,
  bins: readonly { predicted: number; observed: Estimate }[],
): Markup {
  const highest = max(bins, ({ predicted, observed }) => Math.max(predicted, observed.value, observed.high));
  const [, top] = nice(0, Math.max(highest ?? 0, 0.001), 4);
  const at = (x: number, y: number): string => place(x / top, y / top);
  return square(`Calibration of ${finding}`, ['Predicted', 'Observed'], top, [
    html`<path
      class="fusion"
      d="M${bins.map(({ predicted, observed }) => at(predicted, observed.value)).join(' ')}"
    />`,
    bins.map(({ predicted, observed: { value, low, high } }) => [
      html`<path class="whisker" d="M${at(predicted, low)}L${at(predicted, high)}" />`,
      dot(predicted / top, value / top),
    ]),
  ]);
}

const REACH = 54;

/** A column of a forest plot, wide enough for `shown`: its scale, and a function that draws one difference on it. */
export function forest(shown: readonly (Estimate | null)[]): {
  scale: Markup;
  bar: (gain: Estimate | null, clear: boolean) => Content;
} {
  const [, limit] = nice(
    0,
    max(shown, (gain) => Math.max(-(gain?.low ?? 0), gain?.high ?? 0, 0.005)) ?? 1,
    3,
  );
  const x = (value: number): string => (REACH * Math.min(Math.max(value / limit, -1), 1)).toFixed(1);
  // A difference that is not among `shown` may run off the scale. It then ends in an arrow, and not as if it ended there.
  const arrow = (end: number): Content =>
    Math.abs(end) > limit &&
    html`<path
      class="whisker"
      d="M${x(end)},0h${8 * Math.sign(end)}m${-4 * Math.sign(end)},-3l${4 * Math.sign(end)},3l${-4 * Math.sign(end)},3"
    />`;
  const strip = (marks: Content): Markup => html`<svg class="forest" viewBox="-76 -11 152 22">${marks}</svg>`;
  return {
    scale: strip(
      [`−${limit}`, '0', `+${limit}`].map(
        (text, at) => html`<text x="${(at - 1) * REACH}" y="7">${text}</text>`,
      ),
    ),
    bar: (gain, clear) =>
      strip([
        html`<path class="guide" d="M0,-11V11" />`,
        gain !== null && [
          html`<path class="whisker" d="M${x(gain.low)},0H${x(gain.high)}" />`,
          [gain.low, gain.high].map(arrow),
          Math.abs(gain.value) <= limit &&
            html`<circle class="${clear ? 'solid' : 'hollow'}" cx="${x(gain.value)}" r="3.5" />`,
        ],
      ]),
  };
}

/** A legend's sample of the line that `method` styles. */
export const sample = (method: string): Markup =>
  html`<svg class="sample" viewBox="0 0 28 8" aria-hidden="true">
    <path class="${method}" d="M0,4H28" />
  </svg>`;
