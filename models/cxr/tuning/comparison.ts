import { aucOf, bootstrap, differenceOf, meanOf, type Statistic } from '../../metrics/auc.ts';
import { calibrate, shareFlagged } from '../../metrics/calibration.ts';
import {
  meanOver,
  naming,
  pair,
  summarise,
  verdictOn,
  type ComparedRow,
  type Comparison,
  type Operation,
  type Verdict,
} from '../../metrics/comparison.ts';
import type { Finding } from '../../packs/manifest.ts';
import { labelsOf, type Case } from '../cases.ts';
import { ENOUGH_POSITIVES } from '../evaluation.ts';

/** A finding with fewer positive patients would add only noise to the mean. */
export const ENOUGH_FOR_MEAN = 5;
/** A difference in AUC, or in a probability, that no reader would notice. */
const NEGLIGIBLE = 0.005;

/** One pack's logits for one finding, case by case. */
export interface Column {
  readonly finding: Finding;
  readonly logits: readonly number[];
}

/** In the order of the cases' labels. A pack that does not look for the finding has no column. */
export interface Contest {
  readonly name: string;
  readonly live?: Column;
  readonly candidate?: Column;
}

interface Side {
  readonly probabilities: readonly number[];
  readonly auc: Statistic;
  readonly brier: Statistic;
  readonly operation: Operation;
}

function sideOf({ finding, logits }: Column, labels: readonly number[]): Side {
  const probabilities = logits.map((score) => calibrate(finding.calibration, score));
  const flags = probabilities.map((probability) => probability > finding.threshold);
  const errors = probabilities.map((probability, i) => (probability - labels[i]) ** 2);
  return {
    probabilities,
    auc: aucOf(logits, labels),
    brier: meanOver(errors),
    operation: {
      sensitivity: shareFlagged(flags, labels, 1),
      falsePositiveRate: shareFlagged(flags, labels, 0),
      proven: finding.proven,
    },
  };
}

/** Ranking decides. Where it has not changed, as after recalibration, the Brier score does. */
function verdictOf({ difference, brier }: Pick<ComparedRow, 'difference' | 'brier'>): Verdict {
  if (!difference || !brier) return 'cannot tell';
  const byBrier = verdictOn({ value: -brier.value, low: -brier.high, high: -brier.low });
  if (Math.max(-difference.low, difference.high) < NEGLIGIBLE) return byBrier;
  const byRanking = verdictOn(difference);
  if (byBrier !== 'worse') return byRanking;
  return byRanking === 'better' ? 'cannot tell' : 'worse';
}

/** Those who have this label for any of the findings at `places`. */
export const patientsWith = (cases: readonly Case[], label: number, places: readonly number[]): number =>
  new Set(
    cases
      .filter(({ labels }) => places.some((place) => labels[place] === label))
      .map(({ patient }) => patient),
  ).size;

export function compareScreening(
  against: string,
  contests: readonly Contest[],
  cases: readonly Case[],
): Comparison {
  const estimate = bootstrap(cases.map(({ patient }) => patient));
  const sides = contests.map((contest, place) => {
    const [live, candidate] = [contest.live, contest.candidate].map(
      (each) => each && sideOf(each, labelsOf(cases, place)),
    );
    return { place, live, candidate };
  });
  const shared = sides.flatMap(({ place, live, candidate }) =>
    live && candidate ? { place, live, candidate } : [],
  );

  const positivesIn = (places: readonly number[]): number =>
    cases.filter(({ labels }) => places.some((place) => labels[place] === 1)).length;
  const tooFew = (places: readonly number[]): boolean =>
    Math.min(patientsWith(cases, 1, places), patientsWith(cases, 0, places)) < ENOUGH_POSITIVES;
  function compare(name: string, some: typeof shared): ComparedRow {
    const places = some.map(({ place }) => place);
    const over = (side: 'live' | 'candidate', figure: 'auc' | 'brier'): Statistic =>
      meanOf(some.map((each) => each[side][figure]));
    const figures = {
      ...pair(estimate, over('live', 'auc'), over('candidate', 'auc')),
      brier: estimate(differenceOf(over('candidate', 'brier'), over('live', 'brier'))),
    };
    const same = some.every(
      ({ live, candidate }) =>
        live.operation.falsePositiveRate === candidate.operation.falsePositiveRate &&
        live.probabilities.every(
          (probability, i) => Math.abs(probability - candidate.probabilities[i]) < NEGLIGIBLE,
        ),
    );
    const verdict = same ? 'same' : verdictOf(figures);
    return {
      name,
      count: positivesIn(places),
      ...figures,
      verdict: tooFew(places) ? 'cannot tell' : verdict,
    };
  }

  const rows = sides.map(({ place, live, candidate }): ComparedRow => {
    const { name } = contests[place];
    const operation = { live: live?.operation ?? null, candidate: candidate?.operation ?? null };
    if (live && candidate) return { ...compare(name, [{ place, live, candidate }]), operation };
    const alone = pair(estimate, live?.auc, candidate?.auc);
    return { name, count: positivesIn([place]), ...alone, verdict: 'cannot tell', operation };
  });
  const common = shared.filter(({ place }) => patientsWith(cases, 1, [place]) >= ENOUGH_FOR_MEAN);
  const mean = compare(`Mean of ${common.length}`, common);
  const where = (holds: (live: Operation | null, candidate: Operation | null) => unknown): ComparedRow[] =>
    rows.filter(({ operation }) => operation && holds(operation.live, operation.candidate));
  const calibrated =
    mean.brier && mean.brier.high < 0 ? ['Its probabilities are more accurate, by the Brier score.'] : [];
  const summary = summarise(mean, rows, [
    ...(tooFew(common.map(({ place }) => place))
      ? [`It takes ${ENOUGH_POSITIVES} held-out patients with a finding, and as many without, to tell.`]
      : calibrated),
    ...naming(
      where((live, candidate) => live?.proven && candidate?.proven === false),
      (names) => `${names} would be unproven, and no longer move a study up the worklist.`,
    ),
    ...naming(
      where((live) => !live),
      (names) => `It adds ${names}.`,
    ),
    ...naming(
      where((_, candidate) => !candidate),
      (names) => `It does not look for ${names}.`,
    ),
  ]);
  const patients = new Set(cases.map(({ patient }) => patient)).size;
  return { against, measure: 'AUC', cases: cases.length, patients, rows, mean, summary };
}
