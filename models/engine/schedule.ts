/** The share of the full rate at `step`: a straight rise over the first `warmUp` of a cycle, then half a cosine. */
export function cosine(step: number, steps: number, warmUp = 0): number {
  const rising = Math.floor(warmUp * steps);
  return step < rising
    ? (step + 1) / rising
    : (1 + Math.cos((Math.PI * (step - rising)) / (steps - rising))) / 2;
}
