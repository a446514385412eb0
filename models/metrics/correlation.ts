import { mean, sum } from 'd3-array';

/** Pearson's. NaN where either side is constant. */
export function correlation(a: readonly number[], b: readonly number[]): number {
  const [x, y] = [a, b].map((values) => {
    const centre = mean(values) ?? 0;
    return values.map((value) => value - centre);
  });
  return sum(x, (value, i) => value * y[i]) / (Math.hypot(...x) * Math.hypot(...y));
}
