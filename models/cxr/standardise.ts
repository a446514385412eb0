import type { NdArray } from '../engine/arrays.ts';

/** A radiograph as it is displayed, squeezed to a square: a byte for each pixel, and bone is bright. */
export type Square = Uint8Array;

export const sideOf = (square: Square): number => Math.sqrt(square.length);

/**
 * Shifts and scales an image to a mean of 0 and a deviation of 1, which evens out hospitals' very different
 * contrast. `tone` is a curve over the grey levels, applied first.
 */
export function standardise(square: Square, tone: (grey: number) => number = (grey) => grey): NdArray {
  const histogram = new Uint32Array(256);
  for (let i = 0; i < square.length; i++) histogram[square[i]]++;
  const levels = Float64Array.from(histogram, (_, grey) => tone(grey));
  const expectation = (of: (level: number) => number): number =>
    levels.reduce((total, level, grey) => total + of(level) * histogram[grey], 0) / square.length;
  const mean = expectation((level) => level);
  const deviation = Math.sqrt(expectation((level) => (level - mean) ** 2)) || 1;

  const table = levels.map((level) => (level - mean) / deviation);
  const data = new Float32Array(square.length);
  for (let i = 0; i < data.length; i++) data[i] = table[square[i]];
  return { shape: [sideOf(square), sideOf(square), 1], data };
}
