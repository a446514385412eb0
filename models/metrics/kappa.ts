/** Cohen's κ between two lists of zeros and ones. It is 0 where chance alone explains full agreement. */
export function cohensKappa(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let [inA, inB, inBoth] = [0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    inA += a[i];
    inB += b[i];
    inBoth += a[i] * b[i];
  }
  // (observed − chance) / (1 − chance), with both sides multiplied by n².
  const room = inA * (a.length - inB) + inB * (a.length - inA);
  return room === 0 ? 0 : (2 * (inBoth * a.length - inA * inB)) / room;
}
