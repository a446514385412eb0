export interface Proportion {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** `count` in `total`, with Wilson's score interval of `z` standard errors. It holds for small counts too. */
export function proportion(count: number, total: number, z = 1.959964): Proportion {
  const centre = count + z ** 2 / 2;
  const spread = z * Math.sqrt((count * (total - count)) / total + z ** 2 / 4);
  const [low, high] = [centre - spread, centre + spread].map((end) => end / (total + z ** 2));
  // Rounding would leave these ends a hair from 0 and 1.
  return { value: count / total, low: count > 0 ? low : 0, high: count < total ? high : 1 };
}
