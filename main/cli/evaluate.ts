import { access, constants } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Pairing } from '../../models/cxr/comparison.ts';
import { ENOUGH_POSITIVES, type Comparison } from '../../models/cxr/evaluation.ts';
import type { Scores } from '../../models/cxr/screener.ts';
import type { Estimate } from '../../models/metrics/auc.ts';
import { readManifest } from '../../models/packs/manifest.ts';
import { measure, placesIn, warningsOf, type Result } from '../evaluation/result.ts';
import { reportOf } from '../evaluation/report.ts';
import { Refusal } from '../refusal.ts';
import { passedOver, readLabels, type Doubts, type LabelledImage } from '../training/labels.ts';
import { blameCall, note, noteRefusal, percent, print, table, WrongCall } from './output.ts';
import { showProgress } from './progress.ts';
import { withScreener, type ScreenOptions } from './screen.ts';

export interface EvaluateOptions extends ScreenOptions, Doubts {
  readonly images: string;
  readonly labels: string;
  readonly against?: string;
  readonly out?: string;
}

export function interval(
  estimate: Estimate | null,
  signDisplay: 'auto' | 'exceptZero' = 'auto',
  digits = 3,
): string {
  if (!estimate) return '–';
  const format = new Intl.NumberFormat('en', {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay,
  });
  return `${format.format(estimate.value)} (${format.format(estimate.low)} to ${format.format(estimate.high)})`;
}

function describeRival({ pack, images, findings, mean }: NonNullable<Result['against']>): string[] {
  const cells = ({ auc, otherAuc, gain, verdict }: Pairing): string[] => [
    interval(auc),
    interval(otherAuc),
    interval(gain, 'exceptZero'),
    verdict,
  ];
  return [
    `AUC against ${pack}, on the ${images} images that both packs screened (paired):`,
    table([
      ['Finding', 'Positives', 'This pack', 'The other', 'Difference', 'Verdict'],
      ...findings.map((result) => [result.finding, String(result.positives), ...cells(result)]),
      [`Mean of ${mean.findings}`, `≥ ${ENOUGH_POSITIVES}`, ...cells(mean)],
    ]),
  ];
}

function describe(result: Result): string {
  const { pack, images, patients, findings, mean, noFinding, against } = result;
  const aucs = ({ auc }: Comparison): string[] =>
    [auc.member, auc.average, auc.fusion].map((each) => interval(each));
  const gains = ({ gain }: Comparison): string[] =>
    [gain.residual, gain.literal].map((each) => interval(each, 'exceptZero'));
  const meanName = `Mean of ${mean.findings}`;
  return [
    ...warningsOf(result).map((warning) => `Not independent: ${warning}`),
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
    "Brier score, reweighted to the pack's stated prevalence (lower is better):",
    table([
      ['Finding', 'Prevalence', 'This pack', 'Always the prevalence'],
      ...findings.map(({ finding, brier }) => [
        finding,
        percent(brier?.prevalence ?? null),
        interval(brier?.pack ?? null, 'auto', 4),
        brier?.constant.toFixed(4) ?? '–',
      ]),
    ]),
    ...(against ? describeRival(against) : []),
  ].join('\n\n');
}

/** The scores of the images that the pack screens, by name, and how many it passed over. */
async function screenAll(
  options: EvaluateOptions,
  cases: readonly LabelledImage[],
): Promise<{ scores: Map<string, Scores>; notScreened: number }> {
  const scores = new Map<string, Scores>();
  let notScreened = 0;
  await withScreener(options, async ({ id }, screenEach) => {
    const report = showProgress();
    const files = cases.map(({ image }, index) => ({ image, index, source: join(options.images, image) }));
    for await (const { image, index, source: file, outcome } of screenEach(files)) {
      if (outcome.status === 'screened') {
        scores.set(image, outcome.scores);
      } else if (outcome.status === 'refused') {
        noteRefusal({ file, reason: outcome.reason });
      } else {
        notScreened++;
        note(`${file} is not screened, and is left out: ${outcome.reason}`);
      }
      report({ stage: `Screening with ${id}`, done: index + 1, total: cases.length });
    }
    if (scores.size === 0) throw new Refusal(`No image could be screened by ${id}.`);
  });
  return { scores, notScreened };
}

export async function evaluateImages(options: EvaluateOptions): Promise<void> {
  const { against, out } = options;
  const labels = await readLabels(options.labels, options);
  passedOver(labels).forEach(note);
  labels.problems.forEach(noteRefusal);

  // Screening may take hours, so whatever can be found wrong beforehand is.
  const pack = await readManifest(options.model).catch(blameCall);
  const rival =
    against === undefined
      ? undefined
      : { folder: against, ...(await readManifest(against).catch(blameCall)) };
  if (out !== undefined)
    await access(dirname(out), constants.W_OK).catch(() => {
      throw new WrongCall(`The report cannot be written: ${dirname(out)} is missing or read-only.`);
    });
  const places = placesIn(labels, pack);
  if (places.length === 0) throw new Refusal(`${options.labels} has none of the pack's findings.`);
  if (rival && !placesIn(labels, rival).some((place) => places.includes(place)))
    throw new Refusal(`The two packs share none of the findings in ${options.labels}.`);
  const unknown = labels.findings.filter((_, place) => !places.includes(place));
  if (unknown.length > 0) note(`The pack does not look for ${unknown.join(', ')}.`);

  const own = { ...pack, ...(await screenAll(options, labels.cases)) };
  const screened = labels.cases.filter(({ image }) => own.scores.has(image));
  const other = rival && { ...rival, ...(await screenAll({ ...options, model: rival.folder }, screened)) };
  const { result, curves } = measure(labels, own, other);
  print(options, result, describe(result));
  if (out === undefined) return;
  const page = await reportOf({
    result,
    curves: curves(),
    manifest: pack.manifest,
    labels: basename(options.labels),
  });
  await writeFileAtomic(out, page).catch(blameCall);
  note(`Wrote ${out}.`);
}
