// The confidence below which a code goes to review, for any target accuracy.

/** A wrong validation code: its confidence, and how many validation codes were more confident. */
export interface Miss {
  readonly confidence: number;
  readonly above: number;
}

/** Best first, and closed by an entry for the whole set, so that the number of misses above each is its index. */
export function missesOf(outcomes: readonly { confidence: number; right: boolean }[]): Miss[] {
  const sorted = outcomes.toSorted(
    (a, b) => b.confidence - a.confidence || Number(a.right) - Number(b.right),
  );
  const misses = sorted.flatMap(({ confidence, right }, above) => (right ? [] : [{ confidence, above }]));
  return [...misses, { confidence: sorted.at(-1)?.confidence ?? 1, above: sorted.length }];
}

/** A threshold that only just meets its target on validation data misses it on new reports half the time. */
const MARGIN = 0.25;
/** However accurate a field is overall, a code that is more likely wrong than right needs a look. */
const FLOOR = 0.5;
/** A threshold is a wrong code's own confidence, which another order of sums must not lift above it. */
const ROUNDING = 1e-6;

/** Wilson's lower bound, `MARGIN` standard errors below the share that is right. */
function cautiousAccuracy(right: number, count: number): number {
  const spread = MARGIN * Math.sqrt((right * (count - right)) / count + MARGIN ** 2 / 4);
  return (right + MARGIN ** 2 / 2 - spread) / (count + MARGIN ** 2);
}

/** A code must be more confident than this. It is 1 where the validation data cannot vouch for the target. */
export function thresholdFor(misses: readonly Miss[], target: number): number {
  // With fewer codes than this, not even one miss was to be expected.
  const fewest = 1 / (1 - target);
  const lowest = misses.findLast(
    ({ above }, wrong) => above >= fewest && cautiousAccuracy(above - wrong, above) >= target,
  );
  return lowest ? Math.max(lowest.confidence + ROUNDING, FLOOR) : 1;
}
