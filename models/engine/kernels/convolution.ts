import type { Shape } from '../arrays.ts';
import type { Graph } from '../graph.ts';
import { dense, reshape, transpose, uniform, whole, type Value } from '../layout.ts';
import * as tf from '../tf.ts';
import { combine, compare } from './elementwise.ts';
import type { Kernels } from './kernel.ts';
import { matMul, reduce, swapLastAxes } from './reduction.ts';
import { concat, pad, slice } from './shape.ts';

// ONNX's layouts, as orders of TensorFlow.js's NHWC images and HWIO filters.
const NCHW = [0, 3, 1, 2];
const OIHW = [3, 2, 0, 1];
const IOHW = [2, 3, 0, 1];

type Four = [number, number, number, number];

/** How a window slides over an image. Each pair is [vertical, horizontal]. */
interface Sweep {
  readonly input: Shape;
  readonly output: Shape;
  readonly window: Shape;
  readonly strides: Shape;
  readonly before: Shape;
  /** The padding that the last window reaches into: negative where it stops short of the image's edge. */
  readonly after: Shape;
}

function sweep(info: tf.backend_util.Conv2DInfo): Sweep {
  if (info.dataFormat !== 'channelsLast' || info.dilationHeight !== 1 || info.dilationWidth !== 1)
    throw new Error('The engine traces only undilated windows over NHWC images.');
  const { inShape: input, outShape: output } = info;
  const window = [info.filterHeight, info.filterWidth];
  const strides = [info.strideHeight, info.strideWidth];
  const before = [info.padInfo.top, info.padInfo.left];
  const after = before.map((first, i) => (output[i + 1] - 1) * strides[i] + window[i] - first - input[i + 1]);
  // Given a number as padding, TensorFlow.js takes the output's width from the vertical window and stride.
  if (info.padInfo.type === 'NUMBER' || after.some((length, i) => length <= -strides[i]))
    tf.util.assert(
      window[0] === window[1] && strides[0] === strides[1],
      () => 'Such padding needs a square sweep.',
    );
  return { input, output, window, strides, before, after };
}

function convolutionSweep(input: Shape, filter: Shape, attributes: Omit<tf.Conv2DAttrs, 'dilations'>): Sweep {
  const { strides, pad, dimRoundingMode, dataFormat, dilations = 1 } = attributes as Partial<tf.Conv2DAttrs>;
  const format = tf.backend_util.convertConv2DDataFormat(dataFormat ?? 'NHWC');
  const { computeConv2DInfo } = tf.backend_util;
  return sweep(
    computeConv2DInfo(
      input as Four,
      filter as Four,
      strides ?? 1,
      dilations,
      pad ?? 0,
      dimRoundingMode,
      false,
      format,
    ),
  );
}

const poolSweep = (x: Value, { filterSize, strides, pad, dimRoundingMode }: tf.MaxPoolAttrs): Sweep =>
  sweep(tf.backend_util.computePool2DInfo(x.shape as Four, filterSize, strides, 1, pad, dimRoundingMode));

const reach = ({ after }: Sweep): Shape => after.map((length) => Math.max(length, 0));

const onnxWindow = (sweep: Sweep): Record<string, Shape> => ({
  kernel_shape: sweep.window,
  strides: sweep.strides,
  pads: [...sweep.before, ...reach(sweep)],
});

const offsets = ({ window: [height, width] }: Sweep): [number, number][] =>
  Array.from({ length: height * width }, (_, index) => [Math.floor(index / width), index % width]);

/** For each place in the window, the pixels that it passes over. */
function taps(graph: Graph, x: Value, sweep: Sweep, filler: number): Value[] {
  const padded = pad(graph, x, [0, ...sweep.before, 0], [0, ...reach(sweep), 0], filler);
  const size = sweep.output.with(3, x.shape[3]);
  return offsets(sweep).map((offset) =>
    slice(graph, padded, [0, ...offset, 0], size, [1, ...sweep.strides, 1]),
  );
}

function inputGradient(graph: Graph, dy: Value, filter: Value, sweep: Sweep): Value {
  const { window, strides, before, after } = sweep;
  const gradient = whole(graph, dy, NCHW);
  const pads = [...before, ...after].map((length, i) => window[i % 2] - 1 - length);
  if (strides.every((stride) => stride === 1) && pads.every((length) => length >= 0)) {
    // A plain convolution with the filter turned half round, which is much the faster kernel.
    const backwards = [[-1, -1], window.map((length) => -length - 1), [2, 3], [-1, -1]];
    const turned = graph.node('Slice', [
      whole(graph, filter, IOHW),
      ...backwards.map((list) => graph.integers(list)),
    ]);
    return dense(graph.node('Conv', [gradient, turned], { kernel_shape: window, pads }), sweep.input, NCHW);
  }
  const name = graph.node('ConvTranspose', [gradient, whole(graph, filter, OIHW)], {
    ...onnxWindow(sweep),
    output_padding: after.map((length) => Math.max(-length, 0)),
  });
  return dense(name, sweep.input, NCHW);
}

/** With fewer weights than this, a GPU is kept busy only by one product for each image. */
const SMALL_FILTER = 2 ** 18;

function filterGradient(graph: Graph, x: Value, dy: Value, sweep: Sweep): Value {
  const [batch, , , outputs] = dy.shape;
  const patchSize = sweep.window[0] * sweep.window[1] * x.shape[3];
  const groups = patchSize * outputs < SMALL_FILTER ? batch : 1;
  const places = (batch / groups) * dy.shape[1] * dy.shape[2];

  const patches = concat(graph, taps(graph, dense(whole(graph, x), x.shape), sweep, 0), 3);
  const products = matMul(
    graph,
    swapLastAxes(reshape(graph, dy, [groups, places, outputs])),
    reshape(graph, patches, [groups, places, patchSize]),
  );
  const total = reshape(graph, reduce(graph, 'ReduceSum', products, [0]), [
    outputs,
    ...sweep.window,
    x.shape[3],
  ]);
  return transpose(total, [1, 2, 3, 0]);
}

/** Each window's gradient goes to the first of its largest pixels, as in TensorFlow and PyTorch. */
function maxPoolGradient(graph: Graph, x: Value, y: Value, dy: Value, sweep: Sweep): Value {
  const [batch, height, width, channels] = dy.shape;
  let unclaimed = uniform(graph, dy.shape, 1);
  const shares = taps(graph, x, sweep, -Infinity).map((tap) => {
    const wins = combine(graph, 'Mul', compare(graph, 'Equal', tap, y), unclaimed);
    unclaimed = combine(graph, 'Sub', unclaimed, wins);
    // Channels become images of their own, so that one filter serves them all.
    const share = transpose(combine(graph, 'Mul', wins, dy), NCHW);
    return reshape(graph, share, [batch * channels, height, width, 1]);
  });

  // Putting the shares back is the input gradient of a convolution whose every filter picks one tap.
  const count = shares.length;
  const identity = Float32Array.from({ length: count * count }, (_, index) =>
    Number(index % (count + 1) === 0),
  );
  const filterShape = [...sweep.window, 1, count];
  const filter = dense(graph.floats(filterShape, identity), filterShape);
  const input = [batch * channels, x.shape[1], x.shape[2], 1];
  const spread = inputGradient(graph, concat(graph, shares, 3), filter, { ...sweep, input });
  return transpose(reshape(graph, spread, [batch, channels, x.shape[1], x.shape[2]]), [0, 2, 3, 1]);
}

export const convolution: Kernels = {
  Conv2D: (graph, { x, filter }, attributes: tf.Conv2DAttrs) => {
    const sweep = convolutionSweep(x.shape, filter.shape, attributes);
    const name = graph.node('Conv', [whole(graph, x, NCHW), whole(graph, filter, OIHW)], onnxWindow(sweep));
    return dense(name, sweep.output, NCHW);
  },
  Conv2DBackpropInput: (graph, { dy, filter }, attributes: tf.Conv2DBackpropInputAttrs) =>
    inputGradient(graph, dy, filter, convolutionSweep(attributes.inputShape, filter.shape, attributes)),
  Conv2DBackpropFilter: (graph, { x, dy }, attributes: tf.Conv2DBackpropFilterAttrs) =>
    filterGradient(graph, x, dy, convolutionSweep(x.shape, attributes.filterShape, attributes)),
  MaxPool: (graph, { x }, attributes: tf.MaxPoolAttrs) => {
    const sweep = poolSweep(x, attributes);
    return dense(graph.node('MaxPool', [whole(graph, x, NCHW)], onnxWindow(sweep)), sweep.output, NCHW);
  },
  MaxPoolGrad: (graph, { input, output, dy }, attributes: tf.MaxPoolGradAttrs) =>
    maxPoolGradient(graph, input, output, dy, poolSweep(input, attributes)),
};
