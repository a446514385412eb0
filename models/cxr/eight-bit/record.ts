// What a trunk carries in order to run in 8 bits. None of it is an image, or any patient's features.
import { mapValues, under, within, type Arrays, type NdArray } from '../../engine/arrays.ts';
import type { Ranges } from '../../engine/eight-bit/codes.ts';

/** A place where float32 ends and 8 bits begin, and what was measured with it there. */
export interface Cut {
  /** How many of the first convolutions stay in float32. */
  readonly kept: number;
  /** What 8 bits add to each feature on average, which is taken off again. */
  readonly bias: NdArray;
  /** [images, features]: what is then left of the difference from float32, on images that set no range. */
  readonly errors: NdArray;
  /** The distance from the test pattern's float32 features. */
  readonly patternError: number;
}

export interface EightBitRecord {
  readonly ranges: Ranges;
  /** The float32 features of the test pattern. */
  readonly pattern: NdArray;
  /** From the quickest to the most exact. */
  readonly cuts: readonly Cut[];
}

export const vector = (data: Float32Array): NdArray => ({ shape: [data.length], data });

export const flattenRecord = ({ ranges, pattern, cuts }: EightBitRecord): Arrays =>
  Object.fromEntries(
    [
      mapValues(ranges, vector),
      {
        pattern,
        kept: vector(Float32Array.from(cuts, ({ kept }) => kept)),
        patternErrors: vector(Float32Array.from(cuts, ({ patternError }) => patternError)),
      },
      ...cuts.map(({ kept, bias, errors }) => under(`kept${kept}`, { bias, errors })),
    ].flatMap((part) => Object.entries<NdArray>(part)),
  );

export function unflattenRecord(arrays: Arrays): EightBitRecord {
  const { low, high, mean, pattern, kept, patternErrors } = arrays;
  const cuts = [...kept.data].map((count, index) => {
    const { bias, errors } = within(`kept${count}`, arrays);
    return { kept: count, bias, errors, patternError: patternErrors.data[index] };
  });
  return { ranges: mapValues({ low, high, mean }, ({ data }) => data), pattern, cuts };
}
