import { range } from 'd3-array';
import type { Graph } from '../graph.ts';
import { dense, HWNC, NCHW, reshape, same, uniform, whole, type Value } from '../layout.ts';
import type * as tf from '../tf.ts';
import { combine, compare } from './elementwise.ts';
import type { Kernel, Kernels } from './kernel.ts';
import { gather, pixelAt, spread, tapPlaces, taps, toImages, toRows } from './pixels.ts';
import { reduce } from './reduction.ts';
import { concat } from './shape.ts';
import { onnxWindow, poolSweep, type Sweep } from './sweep.ts';

function unpadded(sweep: Sweep): Sweep {
  if ([...sweep.before, ...sweep.after].some((length) => length > 0))
    throw new Error('The engine traces average pooling only without padding.');
  return sweep;
}

/** ONNX Runtime's own pooling, for an image that is not laid out for training. */
const pooled = (graph: Graph, x: Value, sweep: Sweep, opType: string): Value =>
  dense(graph.node(opType, [whole(graph, x, NCHW)], onnxWindow(sweep)), sweep.output, NCHW);

/** The nearest pixel can stand in for padding, since it is in the same window and changes no maximum. */
const nearestPlaces = (sweep: Sweep): number[] =>
  tapPlaces(sweep, (shape, y, x) =>
    pixelAt(shape, Math.min(Math.max(y, 0), shape[1] - 1), Math.min(Math.max(x, 0), shape[2] - 1)),
  );

/** For each place in the window, [output pixel, image, channel]. */
function rivalsOf(graph: Graph, x: Value, sweep: Sweep): Value[] {
  const [places, windows] = [nearestPlaces(sweep), sweep.output[1] * sweep.output[2]];
  return range(0, places.length, windows).map((first) =>
    gather(graph, toRows(graph, x), places.slice(first, first + windows)),
  );
}

const maxPool: Kernel<tf.MaxPoolAttrs> = (graph, { x }, attributes) => {
  const sweep = poolSweep(x.shape, attributes);
  if (!same(x.order, HWNC)) return pooled(graph, x, sweep, 'MaxPool');
  const largest = rivalsOf(graph, x, sweep).reduce((a, b) => combine(graph, 'Max', a, b));
  return toImages(graph, largest, sweep.output);
};

/** Each window's gradient goes to the first of its largest pixels, as in TensorFlow and PyTorch. */
const maxPoolGradient: Kernel<tf.MaxPoolGradAttrs> = (graph, { input, output, dy }, attributes) => {
  const sweep = poolSweep(input.shape, attributes);
  let unclaimed = toRows(graph, dy);
  const shares = rivalsOf(graph, input, sweep).map((rival) => {
    const share = combine(graph, 'Mul', unclaimed, compare(graph, 'Equal', rival, toRows(graph, output)));
    unclaimed = combine(graph, 'Sub', unclaimed, share);
    return share;
  });
  return spread(graph, concat(graph, shares, 0), sweep, nearestPlaces(sweep));
};

const averagePool: Kernel<tf.AvgPoolAttrs> = (graph, { x }, attributes) => {
  const sweep = unpadded(poolSweep(x.shape, attributes));
  if (!same(x.order, HWNC)) return pooled(graph, x, sweep, 'AveragePool');
  return toImages(graph, reduce(graph, 'ReduceMean', taps(graph, x, sweep), [0]), sweep.output);
};

const averagePoolGradient: Kernel<tf.AvgPoolGradAttrs> = (graph, { input, dy }, attributes) => {
  const sweep = unpadded(poolSweep(input.shape, attributes));
  const area = sweep.window[0] * sweep.window[1];
  const share = combine(graph, 'Mul', toRows(graph, dy), uniform(graph, [], 1 / area));
  const once = reshape(graph, share, [1, ...share.shape]);
  return spread(graph, { ...once, shape: [area, ...share.shape] }, sweep);
};

export const pooling: Kernels = {
  MaxPool: maxPool,
  AvgPool: averagePool,
  MaxPoolGrad: maxPoolGradient,
  AvgPoolGrad: averagePoolGradient,
};
