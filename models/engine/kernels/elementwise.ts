import { sizeOf, type Shape } from '../arrays.ts';
import type { Graph } from '../graph.ts';
import { arranged, broadcast, dense, leadingOrder, NCHW, whole, type Order, type Value } from '../layout.ts';
import * as tf from '../tf.ts';
import type { Kernel, Kernels } from './kernel.ts';

/** ONNX Runtime pays for each run of a broadcast, so a value for each channel is first repeated for each image. */
function lengthened(graph: Graph, x: Value, extent: Shape, order: Order): Value {
  const [inner, next] = order.toReversed();
  if (order.length < 4 || x.extent[inner] === 1 || sizeOf(x.extent) > x.extent[inner]) return x;
  const shape = x.extent.with(next, extent[next]);
  return dense(whole(graph, { ...x, shape }, order), shape, order);
}

export function combine(graph: Graph, opType: string, a: Value, b: Value): Value {
  const shape = tf.backend_util.assertAndGetBroadcastShape([...a.shape], [...b.shape]);
  const operands = [a, b].map((operand) => broadcast(graph, operand, shape));
  const order = leadingOrder(operands);
  const extent = shape.map((_, axis) => Math.max(...operands.map((operand) => operand.extent[axis])));
  const name = graph.node(
    opType,
    operands.map((operand) => arranged(graph, lengthened(graph, operand, extent, order), order)),
  );
  return { name, shape, extent, order };
}

export function compare(graph: Graph, opType: string, a: Value, b: Value): Value {
  const result = combine(graph, opType, a, b);
  return { ...result, name: graph.mask(result.name) };
}

const each =
  (write: (graph: Graph, x: string) => string): Kernel =>
  (graph, { x }) => ({ ...x, name: write(graph, x.name) });

const unary = (opType: string): Kernel => each((graph, x) => graph.node(opType, [x]));

const binary =
  (opType: string): Kernel =>
  (graph, { a, b }) =>
    combine(graph, opType, a, b);

/** ONNX Runtime folds this node into the convolution before it, or else runs it in that convolution's layout. */
const batchNorm: Kernel<tf.FusedBatchNormAttrs> = (graph, inputs, { varianceEpsilon }) => {
  const { x, scale, offset, mean, variance } = inputs;
  const vectors = [scale, offset, mean, variance].map((vector) => whole(graph, vector));
  const name = graph.node('BatchNormalization', [whole(graph, x, NCHW), ...vectors], {
    epsilon: { float: varianceEpsilon },
  });
  return dense(name, x.shape, NCHW);
};

export const elementwise: Kernels = {
  Add: binary('Add'),
  Sub: binary('Sub'),
  Multiply: binary('Mul'),
  RealDiv: binary('Div'),
  Equal: (graph, { a, b }) => compare(graph, 'Equal', a, b),

  Exp: unary('Exp'),
  Log: unary('Log'),
  Neg: unary('Neg'),
  Relu: unary('Relu'),
  Sigmoid: unary('Sigmoid'),
  Sqrt: unary('Sqrt'),
  Rsqrt: each((graph, x) => graph.node('Reciprocal', [graph.node('Sqrt', [x])])),
  Tanh: unary('Tanh'),
  Square: each((graph, x) => graph.node('Mul', [x, x])),
  // max(x, 0) + log(1 + e^-|x|), which cannot overflow.
  Softplus: each((graph, x) => {
    const decay = graph.node('Exp', [graph.node('Neg', [graph.node('Abs', [x])])]);
    const curve = graph.node('Log', [graph.node('Add', [decay, graph.scalar(1)])]);
    return graph.node('Add', [graph.node('Relu', [x]), curve]);
  }),
  Step: (graph, { x }, { alpha }: tf.StepAttrs) => {
    if (alpha !== 0) throw new Error('The engine traces step only with an alpha of 0.');
    // It is ReLU's gradient. Reading ReLU's result, which the next layer keeps anyway, lets its input be freed.
    const rectified = graph.node('Relu', [x.name]);
    // A ramp too steep to land on takes one pass over memory, where a comparison and a cast take two.
    return {
      ...x,
      name: graph.node('HardSigmoid', [rectified], { alpha: { float: 1e30 }, beta: { float: 0 } }),
    };
  },
  FusedBatchNorm: batchNorm,

  Identity: (_, { x }) => x,
  Cast: (_, { x }, { dtype }: tf.CastAttrs) => {
    if (dtype !== 'float32') throw new Error(`The engine traces float32 only, and cannot cast to ${dtype}.`);
    return x;
  },
};
