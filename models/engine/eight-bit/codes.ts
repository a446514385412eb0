// How a convolution's input is written in bytes: value = steps[channel] × (byte − zero).
import { max, min } from 'd3-array';
import { mapValues } from '../arrays.ts';

/** What calibration saw of each channel. */
export type Ranges = Readonly<Record<'low' | 'high' | 'mean', Float32Array>>;

export interface Code {
  /**
   * ONNX has one step for a whole image, so these are folded into the filters on either side, as in Xiao et al.'s
   * SmoothQuant (2023).
   */
  readonly steps: Float32Array;
  /** The same in every channel, since a convolution pads with one byte. */
  readonly zero: number;
  /** Of each channel, in steps. */
  readonly means: Float32Array;
}

export const LARGEST_BYTE = 255;

/** No channel gets less than this share of the widest one's range, or its weights would round to almost nothing. */
const NARROWEST = 0.2;

/** Stands in for a width of zero. */
export const TINY = 1e-20;

function codeOf({ low, high, mean }: Ranges): Code {
  const own = high.map((value, i) => value - low[i]);
  const narrowest = Math.max(NARROWEST * (max(own) ?? 0), TINY);
  const widths = own.map((width) => Math.max(width, narrowest));
  const bottom = min(low, (value, i) => value / widths[i]) ?? 0;
  const span = (max(high, (value, i) => value / widths[i]) ?? 0) - bottom || 1;
  const steps = widths.map((width) => (width * span) / LARGEST_BYTE);
  return {
    steps,
    zero: Math.round((LARGEST_BYTE * -bottom) / span),
    means: mean.map((value, i) => value / steps[i]),
  };
}

/** A code for each image, from the ranges of all their channels in a row. */
export function codesOf(channels: readonly number[], ranges: Ranges): Code[] {
  let end = 0;
  const codes = channels.map((count) => {
    end += count;
    return codeOf(mapValues(ranges, (values) => values.subarray(end - count, end)));
  });
  if (end !== ranges.low.length) throw new Error('The ranges for 8 bits are those of another network.');
  return codes;
}
