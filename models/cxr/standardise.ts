import type { NdArray } from '../engine/arrays.ts';
import type { Preprocessing } from './recipe.ts';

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

/** ImageNet's mean and deviation over its three channels, for levels from 0 to 1. */
export const IMAGENET_GREY = { mean: 0.449, deviation: 0.226 };

const FIXED = { imagenet: IMAGENET_GREY, torchxrayvision: { mean: 0.5, deviation: 1 / 2048 } };

/** Levels from 0 to 255, on a scale that is the same for every image. `tone` takes them to 0 to 1. */
export function onFixedScale(
  levels: Square | Float32Array,
  scaling: keyof typeof FIXED,
  tone = (grey: number): number => grey / 255,
): NdArray {
  const { mean, deviation } = FIXED[scaling];
  const side = Math.sqrt(levels.length);
  return {
    shape: [side, side, 1],
    data: new Float32Array(levels).map((grey) => (tone(grey) - mean) / deviation),
  };
}

/** The model's input, [side, side, 1], as this preprocessing scales it. */
export function scaled(
  square: Square,
  { scaling = 'standardised', tones }: Pick<Preprocessing, 'scaling' | 'tones'>,
  tone?: (grey: number) => number,
): NdArray {
  const curve = tones ? (grey: number): number => tone?.(tones[grey]) ?? tones[grey] / 255 : tone;
  return scaling === 'standardised' ? standardise(square, curve) : onFixedScale(square, scaling, curve);
}
