// An evaluation as one HTML file, which needs no other and runs no script.
import { html, raw } from 'hono/html';
import type { Curves } from '../../models/cxr/curves.ts';
import { ENOUGH_POSITIVES } from '../../models/cxr/evaluation.ts';
import { FEWEST_IN_GROUP } from '../../models/cxr/subgroups.ts';
import type { Manifest } from '../../models/packs/manifest.ts';
import { counted, spoken } from '../wording.ts';
import { chordDiagram, linksOf } from './chord.ts';
import { dagger, decimal, interval, share, signed, table, type Content, type Markup } from './markup.ts';
import { calibrationPlot, rocPlot, sample } from './plots.ts';
import { warningsOf, type Result } from './result.ts';
import { STYLE } from './style.ts';
import {
  aucTable,
  brierTable,
  gainTable,
  METHODS,
  operatingTable,
  rivalTable,
  subgroupTables,
} from './tables.ts';

export interface Subject {
  readonly result: Result;
  /** For each of the result's findings. */
  readonly curves: readonly Curves[];
  readonly manifest: Manifest;
  /** The label file's name, without its folder. */
  readonly labels: string;
}

const LISTED_LINKS = 12;

function summary({ result, labels }: Subject): Markup {
  const { pack, images, patients, notScreened, refused, laterals, mean, noFinding, against } = result;
  const leftOut = Object.entries({ 'not screened': notScreened, unreadable: refused, lateral: laterals })
    .filter(([, count]) => count > 0)
    .map(([why, count]) => `${decimal(count, 0)} ${why}`);
  const fact = (name: string, value: Content): Markup =>
    html`<div>
      <dt>${name}</dt>
      <dd>${value}</dd>
    </div>`;
  return html`<header>
    <p class="kicker">Hilum evaluation</p>
    <h1>${pack}</h1>
    <p>
      On ${counted(images, 'image')} of ${counted(patients, 'patient')}, labelled in ${labels}.
      ${leftOut.length > 0 && `Left out: ${leftOut.join(', ')}.`} The small figures are 95% intervals. † marks
      fewer than ${ENOUGH_POSITIVES} positives: too few to rely on the figure, or on its interval.
    </p>
    ${warningsOf(result).map((warning) => html`<p class="warning"><strong>Not independent.</strong> ${warning}</p>`)}
    <dl>
      ${fact(`Mean AUC of ${counted(mean.findings, 'finding')}`, interval(mean.auc.fusion))}
      ${
        against
          ? fact(`Against ${against.pack}`, interval(against.mean.gain, signed))
          : fact('GNN less plain average', interval(mean.gain.fusion, signed))
      }
      ${fact('No finding, yet flagged for a proven one', html`${share(noFinding.provenFinding)} <small>of ${counted(noFinding.images, 'image')}</small>`)}
    </dl>
  </header>`;
}

function plots({ result, curves }: Subject): { roc: Markup; calibration: Markup } {
  const each = result.findings.map((finding, index) => ({ ...finding, ...curves[index] }));
  const figure = ({ finding, positives }: (typeof each)[number], detail: Content, plot: Markup): Markup =>
    html`<figure>
      <figcaption>
        ${spoken(finding)}${dagger(positives)} <small>${counted(positives, 'positive')}</small>${detail}
      </figcaption>
      ${plot}
    </figure>`;
  const roc = each.map((own) => {
    const {
      finding,
      auc,
      sensitivity,
      falsePositiveRate,
      roc: { member, average, fusion },
    } = own;
    if (sensitivity === null || falsePositiveRate === null) return false;
    const operating = { sensitivity, specificity: 1 - falsePositiveRate };
    return figure(
      own,
      html`<span class="auc">${interval(auc.fusion)}</span>`,
      rocPlot(finding, { member, average, fusion }, operating),
    );
  });
  const calibration = each.map(
    (own) => own.reliability.length > 0 && figure(own, '', calibrationPlot(own.finding, own.reliability)),
  );
  return {
    roc: html`<div class="plots">${roc}</div>`,
    calibration: html`<div class="plots">${calibration}</div>`,
  };
}

function graph({ findings, graph: { edges } }: Manifest): Markup {
  const links = linksOf(edges);
  if (links.length === 0) return html`<p>This pack's graph joins no findings.</p>`;
  const rows = links
    .slice(0, LISTED_LINKS)
    .map(({ from, to, kappa }) => [
      spoken(`${findings[from].name} and ${findings[to].name}`),
      decimal(kappa, 2),
    ]);
  return html`<p>
      The graph that the GNN runs on, from the pack's own population and not from these images. An arc's
      length is the finding's prevalence, and a link's width is Cohen's |κ|. A dashed outline joins findings
      that tend to stay apart.
    </p>
    <div class="beside">
      ${chordDiagram(findings, links)}
      <div>${table(['Strongest links', 'κ'], rows)}</div>
    </div>`;
}

function sections(subject: Subject): Content {
  const { result, manifest } = subject;
  const { against, subgroups } = result;
  const { roc, calibration } = plots(subject);
  const namesOf = (findings: Manifest['findings']): string =>
    findings.map(({ name }) => spoken(name)).join(', ');
  const averaged = namesOf(manifest.findings.filter(({ fused }) => !fused));
  const reported = manifest.findings.some(({ fused }) => fused)
    ? `the ${manifest.fusion.form} form of fusion${averaged && `, but the average for ${averaged}`}`
    : 'here the average, since it fuses no finding';
  const unproven = namesOf(manifest.findings.filter(({ proven }) => !proven));
  // A printed page may be read without the first, so each heading repeats the warning.
  const section = (title: string, about: Content, body: Content, doubted = result.notIndependent): Markup =>
    html`<section>
      <h2>${title}${doubted && html` <em>not independent</em>`}</h2>
      ${about && html`<p>${about}</p>`}${body}
    </section>`;
  return [
    section(
      'Table I. Area under the ROC curve',
      html`Single is the first member's centre view. Average is the mean probability of every member and view.
      GNN is what the pack reports: ${reported}. The highest in each row is bold.
      ${unproven && `Not proven on the pack's validation patients: ${unproven}.`}`,
      aucTable(result),
    ),
    against !== undefined &&
      section(
        `Against ${against.pack}`,
        `AUC on the ${counted(against.images, 'image')} that both packs screened, for the findings that both look for. ` +
          'The verdict is on this pack. A solid dot is a clear difference: its paired interval leaves out zero, with enough cases behind it.',
        rivalTable(against),
        result.notIndependent ?? against.notIndependent,
      ),
    section(
      'Gain over the plain average',
      html`Paired differences in AUC. The residual form corrects the mean logit; the literal form is the
      paper's. A solid dot is a clear difference: its interval leaves out zero, with enough positives behind
      it.`,
      gainTable(result),
    ),
    section(
      'Table II. Sensitivity and specificity',
      html`As in the paper, Single, Average and GNN are at the threshold with the largest Youden's index.
        <b>Those thresholds were chosen on these same images, so their figures are optimistic.</b> In use is
        the pack's own operating point, which was set beforehand and decides what is flagged.`,
      html`<div class="pairs">${operatingTable(result)}</div>`,
    ),
    section(
      'ROC curves',
      html`${METHODS.map(({ method, title }) => html`${sample(method)} ${title} &emsp;`)} ● The operating
      point in use. The AUC is the GNN's.`,
      roc,
    ),
    section(
      'Calibration',
      html`Positives and negatives are reweighted to the prevalence that the pack states. The Brier score is
      the mean squared error of its probabilities: lower is better, and it should be below that of always
      predicting the prevalence. In the plots, a calibrated finding follows the diagonal, and each has a scale
      of its own. A score that is no probability has neither.`,
      [brierTable(result), calibration],
    ),
    section('Findings that go together', '', graph(manifest), null),
    section(
      'Results by sex, age and view',
      subgroups.length === 0
        ? "The label file states no patient's sex or age, and no image's view."
        : html`The GNN's AUC, its interval, and last the number of positives. The means in one table are over
          the same findings, which have ${FEWEST_IN_GROUP} positives or more in each group that has a mean.`,
      subgroupTables(result),
    ),
  ];
}

export async function reportOf(subject: Subject): Promise<string> {
  const page = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>${subject.result.pack} on ${subject.labels}</title>
        ${raw(`<style>${STYLE}</style>`)}
      </head>
      <body>
        ${summary(subject)}
        <main>${sections(subject)}</main>
        <footer>
          <p>
            Intervals come from resampling whole patients, and are not corrected for the number of
            comparisons. Tables I and II follow “Learning Decision Ensemble using a Graph Neural Network for
            Comorbidity Aware Chest Radiograph Screening”. Hilum is for research and evaluation, and is not a
            cleared medical device.
          </p>
        </footer>
      </body>
    </html>`;
  return page.toString();
}
