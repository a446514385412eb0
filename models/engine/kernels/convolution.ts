import type { Shape } from '../arrays.ts';
import type { Graph } from '../graph.ts';
import { dense, NCHW, permute, reshape, transpose, whole, type Value } from '../layout.ts';
import type * as tf from '../tf.ts';
import { depthwise as byPlanes } from './depthwise.ts';
import type { Kernels } from './kernel.ts';
import { spread, taps, toImages, toRows } from './pixels.ts';
import { matMul, sumOfProducts, swapLastAxes } from './reduction.ts';
import { convolutionSweep, onnxWindow, type Convolution, type Sweep } from './sweep.ts';
import { suitsWinograd, winograd } from './winograd.ts';

/** Any convolution, as a product with the matrix whose rows are the patches under the window. */
function byPatches(graph: Graph, sweep: Sweep): Convolution {
  const [batch, height, width, outputs] = sweep.output;
  const [area, inputs] = [sweep.window[0] * sweep.window[1], sweep.input[3]];
  const places = height * width * batch;
  const patches = (x: Value): Value =>
    reshape(graph, transpose(taps(graph, x, sweep), [1, 2, 0, 3]), [places, area * inputs]);
  const errors = (dy: Value): Value => reshape(graph, toRows(graph, dy), [places, outputs]);
  return {
    forward(x, filter) {
      const weights = reshape(graph, filter, [area * inputs, outputs]);
      return toImages(graph, matMul(graph, patches(x), weights), sweep.output);
    },
    inputGradient(dy, filter) {
      const weights = swapLastAxes(reshape(graph, filter, [area, inputs, outputs]));
      return spread(graph, matMul(graph, errors(dy), weights), sweep);
    },
    filterGradient: (x, dy) =>
      reshape(graph, sumOfProducts(graph, patches(x), errors(dy)), [...sweep.window, inputs, outputs]),
  };
}

function kernelsFor(name: string, depthwise: boolean): Kernels {
  function sweepOf(input: Shape, filter: Shape, attributes: Partial<tf.Conv2DAttrs>): Sweep {
    const sweep = convolutionSweep(input, filter, attributes, depthwise);
    if (depthwise && !(suitsWinograd(sweep) && filter[3] === 1))
      throw new Error(
        'The engine traces a depthwise convolution only with one 3 × 3 filter a channel, at stride 1.',
      );
    return sweep;
  }
  const method = (graph: Graph, sweep: Sweep): Convolution =>
    (depthwise ? byPlanes : suitsWinograd(sweep) ? winograd : byPatches)(graph, sweep);
  return {
    [name]: (graph, { x, filter }, attributes: tf.Conv2DAttrs) => {
      const sweep = sweepOf(x.shape, filter.shape, attributes);
      // ONNX Runtime's own convolution is fast only with a filter that it can lay out ahead of time.
      if (!graph.isFixed(filter.name)) return method(graph, sweep).forward(x, filter);
      const operands = [whole(graph, x, NCHW), whole(graph, filter, depthwise ? [2, 3, 0, 1] : [3, 2, 0, 1])];
      graph.shapes.set(operands[0], permute(x.shape, NCHW));
      const group = depthwise ? x.shape[3] : 1;
      return dense(graph.node('Conv', operands, { ...onnxWindow(sweep), group }), sweep.output, NCHW);
    },
    [`${name}BackpropInput`]: (graph, { dy, filter }, attributes: tf.Conv2DBackpropInputAttrs) =>
      method(graph, sweepOf(attributes.inputShape, filter.shape, attributes)).inputGradient(dy, filter),
    [`${name}BackpropFilter`]: (graph, { x, dy }, attributes: tf.Conv2DBackpropFilterAttrs) =>
      method(graph, sweepOf(x.shape, attributes.filterShape, attributes)).filterGradient(x, dy),
  };
}

export const convolution: Kernels = {
  ...kernelsFor('Conv2D', false),
  ...kernelsFor('DepthwiseConv2dNative', true),
};
