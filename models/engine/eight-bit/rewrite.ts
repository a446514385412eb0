// Writes a traced graph again, with its later convolutions on bytes. All else stays in float32.
import { sum } from 'd3-array';
import { TensorProto_DataType as DataType } from 'onnx-buf';
import { mapValues } from '../arrays.ts';
import type { Graph } from '../graph.ts';
import type { Results } from '../trace.ts';
import { codesOf, type Code, type Ranges } from './codes.ts';
import { convolutionsOf, type Convolution } from './convolutions.ts';
import { rerouted } from './floats.ts';
import { convolveToBytes, convolveToFloats, peaksOf, toBytes, type Bytes } from './nodes.ts';

/** A shortcut's projection is next to no work, and has too few weights for their rounding to even out. */
const isProjection = ({ window }: Convolution): boolean =>
  window.kernel_shape[0] === 1 && window.strides[0] > 1;

/** The convolutions that run on bytes, each with the code of its input. The first `kept` stay in float32. */
export function onBytes(
  all: readonly Convolution[],
  ranges: Ranges,
  kept: number,
): (Convolution & { code: Code })[] {
  const codes = codesOf(
    all.map(({ inputShape }) => inputShape[1]),
    ranges,
  );
  return all
    .map((convolution, index) => ({ ...convolution, code: codes[index] }))
    .slice(kept)
    .filter((each) => !isProjection(each));
}

/** The added result `peaks` shows whether a range was left. */
export function inEightBits(graph: Graph, results: Results, ranges: Ranges, kept: number): Results {
  const all = convolutionsOf(graph, results);
  const late = onBytes(all, ranges, kept);
  const floats = rerouted(graph, results);
  const bytes = new Map<string, Bytes>();
  const peaks = late.map((convolution) => {
    const { input, output, code, chained } = convolution;
    const operand = bytes.get(input) ?? toBytes(graph, convolution, floats.channelsLast(input), code);
    const next = chained ? late.find((each) => each.input === output) : undefined;
    if (next) bytes.set(output, convolveToBytes(graph, convolution, operand, next.code));
    // A depthwise filter is no matrix product, so one that must give floats stays in float32.
    else if (convolution.window.group === 1)
      floats.replace(output, convolveToFloats(graph, convolution, operand));
    return peaksOf(graph, convolution, operand);
  });
  return {
    ...mapValues(results, ({ name, shape }) => ({ name: floats.asTraced(name), shape })),
    peaks: {
      name: graph.node('Cast', [graph.node('Concat', peaks, { axis: 3 })], { to: DataType.FLOAT }),
      shape: [all[0].inputShape[0], 1, 1, sum(late, ({ inputShape }) => inputShape[1])],
    },
  };
}
