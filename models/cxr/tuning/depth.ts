// How deep a site's cases allow fine-tuning to go, and which findings they can teach.
import { ENOUGH_POSITIVES } from '../evaluation.ts';
import type { Tally } from './site-cases.ts';

export const DEPTHS = ['recalibrate', 'heads', 'scanner', 'networks'] as const;
export type Depth = (typeof DEPTHS)[number];

export const ENOUGH_TO_FIT = 10;
const ENOUGH_TO_GO_DEEPER = 500;

/** What the site has for one finding. */
export interface Supply {
  readonly proven: boolean;
  readonly training: Tally;
  readonly calibration: Tally;
}

/** An operating point needs two negatives above it. */
export const negativesFor = (specificity: number): number =>
  Math.max(2 * ENOUGH_TO_FIT, Math.ceil(2 / (1 - specificity) - 1e-9));

/** A changed finding must be proven anew, so a proven one is left alone until the site could do that. */
export const canLearn = ({ proven, training, calibration }: Supply, specificity: number): boolean =>
  Math.min(training.positives, training.negatives) >= ENOUGH_TO_FIT &&
  calibration.negatives >= negativesFor(specificity) &&
  (!proven || calibration.positives >= ENOUGH_POSITIVES);

export interface Suggestion {
  /** Null where the cases allow nothing. */
  readonly depth: Depth | null;
  readonly reason: string;
}

export function suggestDepth(
  supplies: readonly Supply[],
  trainingCases: number,
  specificity: number,
): Suggestion {
  const needed = negativesFor(specificity);
  if (supplies.every(({ calibration }) => calibration.negatives < needed))
    return {
      depth: null,
      reason: `An operating point needs ${needed} fully judged studies without the finding among the calibration patients, who are a fifth of all.`,
    };
  const learning = supplies.filter((supply) => canLearn(supply, specificity)).length;
  if (trainingCases < ENOUGH_TO_GO_DEEPER)
    return learning === 0
      ? { depth: 'recalibrate', reason: 'No finding has enough positives yet to be learnt anew.' }
      : {
          depth: 'heads',
          reason: `${learning} of the ${supplies.length} findings can be learnt anew. Going deeper takes ${ENOUGH_TO_GO_DEEPER} training studies, and there are ${trainingCases}.`,
        };
  const unprovable = supplies.filter(
    ({ proven, calibration }) => proven && calibration.positives < ENOUGH_POSITIVES,
  ).length;
  if (learning > 0 && unprovable === 0)
    return {
      depth: 'networks',
      reason: `${trainingCases} studies are enough to train the networks, and every proven finding has the calibration positives to be proven anew.`,
    };
  return {
    depth: 'scanner',
    reason:
      'The pack is matched to this scanner if it is new to it, and otherwise its heads are refitted. ' +
      (unprovable === 0
        ? 'No finding has enough positives yet to be learnt anew.'
        : `Training the networks would leave ${unprovable} of the proven findings with too few positives to be proven anew.`),
  };
}
