// The paper's Figure 3, for a pack's own graph.
import { cumsum, groups, greatest, max, sort, sum } from 'd3-array';
import { ribbon, type Ribbon, type RibbonSubgroup } from 'd3-chord';
import { html } from 'hono/html';
import type { Edge } from '../../models/cxr/comorbidity.ts';
import type { Finding } from '../../models/packs/manifest.ts';
import { spoken } from '../wording.ts';
import { decimal, type Markup } from './markup.ts';

const RADIUS = 170;
/** The share of the circle that lies between arcs, and gives a rare finding's name its room. */
const GAPS = 0.3;
/** In radians, for the strongest link. */
const WIDEST = 0.13;

/** One edge for each pair of findings that the graph joins either way, the strongest first. */
export const linksOf = (edges: readonly Edge[]): Edge[] =>
  sort(
    groups(edges, ({ from, to }) => `${Math.min(from, to)} ${Math.max(from, to)}`).flatMap(
      ([, both]) => greatest(both, ({ kappa }) => Math.abs(kappa)) ?? [],
    ),
    ({ kappa }) => -Math.abs(kappa),
  ).filter(({ kappa }) => kappa !== 0);

/** Angles run clockwise from the top, as d3's do. */
const onCircle = (angle: number, radius: number): string =>
  `${(radius * Math.sin(angle)).toFixed(1)},${(-radius * Math.cos(angle)).toFixed(1)}`;

export function chordDiagram(findings: readonly Finding[], links: readonly Edge[]): Markup {
  const gap = (2 * Math.PI * GAPS) / findings.length;
  const total = sum(findings, ({ prevalence }) => prevalence) || 1;
  const spans = findings.map(({ prevalence }) => (2 * Math.PI * (1 - GAPS) * (prevalence ?? 0)) / total);
  const starts = cumsum(spans, (span) => span + gap).map((end, index) => end - spans[index] - gap / 2);
  const strongest = max(links, ({ kappa }) => Math.abs(kappa)) ?? 1;

  /** A finding's links spread along its arc, in the order that keeps them from crossing there. */
  function end(own: number, link: Edge): RibbonSubgroup {
    const ahead = ({ from, to }: Edge): number => (from + to - 2 * own + findings.length) % findings.length;
    const all = sort(
      links.filter(({ from, to }) => from === own || to === own),
      (each) => -ahead(each),
    );
    const middle = starts[own] + (spans[own] * (all.indexOf(link) + 0.5)) / all.length;
    const half = (WIDEST * Math.abs(link.kappa)) / strongest / 2;
    return { startAngle: middle - half, endAngle: middle + half, radius: RADIUS };
  }
  // With no canvas to draw on, the generator returns a path, which its types leave out.
  const pathOf = ribbon() as unknown as (link: Ribbon) => string;

  const ribbons = links.map(
    (link) =>
      html`<path
        class="${link.kappa < 0 ? 'apart' : 'together'}"
        d="${pathOf({ source: end(link.from, link), target: end(link.to, link) })}"
      >
        <title>
          ${spoken(`${findings[link.from].name} and ${findings[link.to].name}`)}: ${decimal(link.kappa, 2)}
        </title>
      </path>`,
  );
  const arcs = findings.map(({ name }, index) => {
    const [start, span, radius] = [starts[index], spans[index], RADIUS + 7];
    const middle = start + span / 2;
    const left = middle > Math.PI;
    const turn = (middle * 180) / Math.PI + (left ? 90 : -90);
    return html`<path
        class="arc"
        d="M${onCircle(start, radius)}A${radius},${radius} 0 ${Number(span > Math.PI)} 1 ${onCircle(start + span, radius)}"
      />
      <text
        class="${left ? 'end' : 'start'}"
        dy="4"
        transform="translate(${onCircle(middle, radius + 10)})rotate(${turn.toFixed(1)})"
        >${spoken(name)}</text
      >`;
  });
  return html`<svg
    class="chord"
    viewBox="-300 -300 600 600"
    role="img"
    aria-label="Chord diagram of κ between findings"
  >
    ${ribbons}${arcs}
  </svg>`;
}
