import { join } from 'node:path';
import { ENOUGH_POSITIVES, evaluate, type Comparison, type Evaluation } from '../../models/cxr/evaluation.ts';
import type { Scores } from '../../models/cxr/screener.ts';
import type { Estimate } from '../../models/metrics/auc.ts';
import { Refusal } from '../refusal.ts';
import { placeOf, readLabels, withLabels, type LabelledImage } from '../training/labels.ts';
import { note, noteRefusal, percent, print, table } from './output.ts';
import { showProgress } from './progress.ts';
import { withScreener, type ScreenOptions } from './screen.ts';

export interface EvaluateOptions extends ScreenOptions {
  readonly images: string;
  readonly labels: string;
}

export function interval(estimate: Estimate | null, signDisplay: 'auto' | 'exceptZero' = 'auto'): string {
  if (!estimate) return '–';
  const format = new Intl.NumberFormat('en', {
    minimumFractionDigits: 3,
    maximumFractionDigits: 3,
    signDisplay,
  });
  return `${format.format(estimate.value)} (${format.format(estimate.low)} to ${format.format(estimate.high)})`;
}

function describe(pack: string, { images, patients, findings, mean, noFinding }: Evaluation): string {
  const aucs = ({ auc }: Comparison): string[] =>
    [auc.member, auc.average, auc.fusion].map((each) => interval(each));
  const gains = ({ gain }: Comparison): string[] =>
    [gain.residual, gain.literal].map((each) => interval(each, 'exceptZero'));
  const meanName = `Mean of ${mean.findings}`;
  return [
    `${pack} on ${images} images of ${patients} patients. AUC, with its 95% interval:`,
    table([
      ['Finding', 'Positives', 'One member', 'Plain average', 'Fusion'],
      ...findings.map((result) => [result.finding, String(result.positives), ...aucs(result)]),
      [meanName, `≥ ${ENOUGH_POSITIVES}`, ...aucs(mean)],
    ]),
    "Each form of fusion's gain over the plain average (paired), and the pack's operating points:",
    table([
      ['Finding', 'Residual', 'Literal', 'Sensitivity', 'False positives'],
      ...findings.map((result) => [
        result.finding,
        ...gains(result),
        percent(result.sensitivity),
        percent(result.falsePositiveRate),
      ]),
      [meanName, ...gains(mean), '', ''],
    ]),
    `Of ${noFinding.images} images with no finding, ${percent(noFinding.provenFinding)} are flagged for a proven ` +
      `finding and ${percent(noFinding.anyFinding)} for any.`,
  ].join('\n\n');
}

export async function evaluateImages(options: EvaluateOptions): Promise<void> {
  const labels = await readLabels(options.labels);
  labels.problems.forEach(noteRefusal);
  await withScreener(options, async ({ id, manifest }, screen) => {
    const judged = manifest.findings
      .map((finding, index) => ({ finding, index, place: placeOf(finding.name, labels.findings) }))
      .filter(({ place }) => place >= 0);
    if (judged.length === 0) throw new Refusal(`${options.labels} has none of the pack's findings.`);
    const unknown = labels.findings.filter((_, place) => !judged.some((each) => each.place === place));
    if (unknown.length > 0) note(`The pack does not look for ${unknown.join(', ')}.`);

    const report = showProgress();
    const cases: LabelledImage[] = [];
    const scores: Scores[] = [];
    let notScreened = 0;
    for (const [index, item] of labels.cases.entries()) {
      const file = join(options.images, item.image);
      const outcome = await screen(file);
      if (outcome.status === 'screened') {
        cases.push(item);
        scores.push(outcome.scores);
      } else if (outcome.status === 'refused') {
        noteRefusal({ file, reason: outcome.reason });
      } else {
        notScreened++;
        note(`${file} is not screened, and is left out: ${outcome.reason}`);
      }
      report({ stage: 'Screening', done: index + 1, total: labels.cases.length });
    }
    if (cases.length === 0) throw new Refusal('No image could be screened.');
    const evaluation = evaluate(
      judged,
      withLabels(
        cases,
        judged.map(({ place }) => place),
      ),
      scores,
    );
    print(options, { pack: id, notScreened, ...evaluation }, describe(id, evaluation));
  });
}
