import { evaluateCoding, SHARES, type CodingEvaluation } from '../../models/text/evaluation.ts';
import { FIELDS, type Codes, type Coding } from '../../models/text/fields.ts';
import { Refusal } from '../refusal.ts';
import { codeFiles, type CodeOptions } from './code.ts';
import { noteRefusal, percent, print, table } from './output.ts';

export function describeCoding({ fields, meanF1 }: CodingEvaluation): string {
  const score = (value: number | null): string => value?.toFixed(3) ?? '–';
  const rows = (cells: (result: (typeof fields)['site']) => string[]): string[][] =>
    FIELDS.map((field) => [field, ...cells(fields[field])]);
  return [
    table([
      [
        'Field',
        'Labelled',
        'Micro F1',
        'Macro F1',
        'Auto-coded',
        'Right of those',
        'Most frequent confusions (truth → proposed)',
      ],
      ...rows(({ labelled, microF1, macroF1, autoCoded, autoAccuracy, confusions }) => [
        String(labelled),
        score(microF1),
        score(macroF1),
        percent(autoCoded),
        percent(autoAccuracy),
        confusions.map(({ truth, proposed, count }) => `${truth} → ${proposed} ×${count}`).join(', '),
      ]),
    ]),
    `Mean of the F1 scores: ${score(meanF1)}`,
    'Accuracy if this share of the codes, the most confident, were auto-coded:',
    table([
      ['Field', ...SHARES.map((share) => `${100 * share}%`)],
      ...rows(({ accuracyByShare }) => accuracyByShare.map(percent)),
    ]),
  ].join('\n\n');
}

export async function evaluateReports(path: string, options: CodeOptions): Promise<void> {
  const results: { labels: Codes; coding: Coding }[] = [];
  const pack = await codeFiles([path], options, (result) => {
    if ('reason' in result) noteRefusal({ file: result.id, reason: result.reason });
    else results.push({ labels: result.report.labels, coding: result.coding });
  });
  const evaluation = evaluateCoding(results);
  if (evaluation.meanF1 === null) throw new Refusal(`${path} has no labelled report.`);
  print(
    options,
    { pack, ...evaluation },
    `${pack} on ${evaluation.reports} reports:\n\n${describeCoding(evaluation)}`,
  );
}
