import { mean, sum } from 'd3-array';

/** Macro F1 is over the classes in the truth or the proposals. A proposal of null misses, and is no class. */
export function f1Scores(cases: readonly { truth: string; proposed: string | null }[]): {
  micro: number | null;
  macro: number | null;
} {
  const classes = new Map<string, { hits: number; uses: number }>();
  for (const { truth, proposed } of cases)
    for (const code of proposed === null ? [truth] : [truth, proposed]) {
      const { hits, uses } = classes.get(code) ?? { hits: 0, uses: 0 };
      classes.set(code, { hits: hits + Number(truth === proposed), uses: uses + 1 });
    }
  // A hit is counted on both sides, so hits / uses is 2TP / (2TP + FP + FN).
  const counts = [...classes.values()];
  return {
    micro: cases.length === 0 ? null : sum(counts, ({ hits }) => hits) / sum(counts, ({ uses }) => uses),
    macro: mean(counts, ({ hits, uses }) => hits / uses) ?? null,
  };
}
