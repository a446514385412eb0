// A layer's filter in signed bytes, with a scale for each output.
import { sizeOf } from '../arrays.ts';
import { readPart } from '../halves.ts';
import { TINY, type Code } from './codes.ts';
import type { Layer } from './convolutions.ts';

/** An output is scale × (Σ weight × (input's byte − its zero) + bias). */
interface RoundedLayer {
  readonly weights: Int8Array;
  readonly scales: Float32Array;
  readonly biases: Int32Array;
}

/** One short of a signed byte's largest, which leaves room for an error that is carried over. */
const LARGEST_WEIGHT = 126;
const LARGEST_BIAS = 2 ** 30;
/** How alike neighbouring pixels of a map are taken to be. */
const CARRIED = 0.8;

/** A double this large has no fraction, so adding it rounds, in a fraction of the time that Math.round takes. */
const ROUNDER = 1.5 * 2 ** 52;

/** Multiplies each input's `area` taps by its step, and gives the largest magnitude. */
function stretchRow(row: Float32Array, steps: Float32Array, area: number): number {
  let largest = 0;
  for (let input = 0, i = 0; input < steps.length; input++)
    for (const step = steps[input], end = i + area; i < end; i++) {
      const size = Math.abs((row[i] *= step));
      if (size > largest) largest = size;
    }
  return largest;
}

/**
 * Neighbouring pixels are alike, so a tap's rounding error is largely undone by carrying it to the next tap.
 * Gives what the errors add to the output on average, when the inputs' bytes have these `means`.
 */
function roundRow(
  row: Float32Array,
  scale: number,
  means: Float32Array,
  area: number,
  into: Int8Array,
  tapsFirst: boolean,
): number {
  const stride = tapsFirst ? means.length : 1;
  let excess = 0;
  for (let input = 0, i = 0; input < means.length; input++) {
    let carried = 0;
    let total = 0;
    for (let at = tapsFirst ? input : i, end = i + area; i < end; i++, at += stride) {
      const exact = row[i] * scale;
      const rounded = exact + carried + ROUNDER - ROUNDER;
      carried = CARRIED * (exact + carried - rounded);
      total += rounded - exact;
      into[at] = rounded;
    }
    excess += total * means[input];
  }
  return excess;
}

/** Each output's weights are [inputs, height, width] like the filter's, or with `tapsFirst` [height, width, inputs]. */
export function roundLayer({ filter, gain, shift }: Layer, input: Code, tapsFirst: boolean): RoundedLayer {
  const [outputs, inputs] = filter.shape;
  const area = sizeOf(filter.shape.slice(2));
  const { steps, means } = input;
  const row = new Float32Array(inputs * area);
  const layer = {
    weights: new Int8Array(outputs * row.length),
    scales: new Float32Array(outputs),
    biases: new Int32Array(outputs),
  };
  for (let o = 0; o < outputs; o++) {
    // A depthwise filter reads only its own channel.
    const first = inputs === steps.length ? 0 : o;
    readPart(filter, o * row.length, row);
    const largest = Math.abs(gain[o]) * stretchRow(row, steps.subarray(first, first + inputs), area);
    const unit = Math.max(largest / LARGEST_WEIGHT, Math.abs(shift[o]) / LARGEST_BIAS, TINY);
    const weights = layer.weights.subarray(o * row.length);
    const excess = roundRow(
      row,
      gain[o] / unit,
      means.subarray(first, first + inputs),
      area,
      weights,
      tapsFirst,
    );
    layer.scales[o] = unit;
    // Bias correction (Nagel et al., 2019).
    layer.biases[o] = Math.round(shift[o] / unit - excess);
  }
  return layer;
}
