import type { Scores } from '../../models/cxr/screener.ts';
import type { Manifest } from '../../models/packs/manifest.ts';

/** One finding's result, with enough of its pack to be read after that pack has gone. */
export interface ScoredFinding {
  readonly name: string;
  readonly probability: number;
  readonly threshold: number;
  readonly flagged: boolean;
  readonly proven: boolean;
}

export const scoredFindings = ({ findings }: Manifest, { probabilities }: Scores): ScoredFinding[] =>
  findings.map(({ name, threshold, proven }, index) => {
    const probability = probabilities[index];
    return { name, probability, threshold, flagged: probability > threshold, proven };
  });

/** Flagged findings first, since a rare one is flagged at a low probability; then the likeliest first. */
export const rank = <Finding extends ScoredFinding>(findings: readonly Finding[]): Finding[] =>
  findings.toSorted((a, b) => Number(b.flagged) - Number(a.flagged) || b.probability - a.probability);
