// Rounded filters are most of what sets bytes apart from floats. Kept in the pack, they serve both alike.
import { mapValues, sizeOf, type Arrays, type NdArray, type Shape } from '../arrays.ts';
import { trace, type Network, type Rewrite } from '../trace.ts';
import type { Code } from './codes.ts';
import { convolutionsOf, type Layer } from './convolutions.ts';
import { roundLayer } from './filters.ts';
import type { EightBitPlan } from './program.ts';
import { onBytes } from './rewrite.ts';

/** The layer's filter as its bytes stand for it, and the running mean that makes up for the change. */
function replacements(layer: Layer, code: Code): [NdArray, NdArray][] {
  const { filter, gain, shift, mean } = layer;
  const { weights, scales, biases } = roundLayer(layer, code, false);
  const [, inputs, ...window] = filter.shape;
  const area = sizeOf(window);
  const data = filter.data.map((weight, i) => {
    const output = Math.floor(i / (inputs * area));
    // A depthwise filter reads only its own channel.
    const input = inputs === code.steps.length ? Math.floor(i / area) % inputs : output;
    return gain[output] === 0 ? weight : (weights[i] * scales[output]) / (gain[output] * code.steps[input]);
  });
  const pairs: [NdArray, NdArray][] = [[filter, { shape: filter.shape, data }]];
  if (!mean) return pairs;
  const moved = mean.data.map((value, i) =>
    gain[i] === 0 ? value : value + (shift[i] - biases[i] * scales[i]) / gain[i],
  );
  return [...pairs, [mean, { shape: mean.shape, data: moved }]];
}

/** `weights`, which `network` closes over, with each filter that `plan` puts on bytes made exact in them. */
export function roundedWeights(
  weights: Arrays,
  network: Network,
  inputShapes: Readonly<Record<string, Shape>>,
  { ranges, kept }: EightBitPlan,
): Arrays {
  let rounded = new Map<NdArray, NdArray>();
  const rewrite: Rewrite = (graph, results) => {
    const late = onBytes(convolutionsOf(graph, results), ranges, kept);
    rounded = new Map(late.flatMap((each) => replacements(each, each.code)));
    return results;
  };
  trace(network, inputShapes, { rewrite });
  return mapValues(weights, (array) => rounded.get(array) ?? array);
}
