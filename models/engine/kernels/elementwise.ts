import type { Graph } from '../graph.ts';
import { arranged, broadcast, leadingOrder, uniform, type Value } from '../layout.ts';
import * as tf from '../tf.ts';
import type { Kernel, Kernels } from './kernel.ts';

export function combine(graph: Graph, opType: string, a: Value, b: Value): Value {
  const shape = tf.backend_util.assertAndGetBroadcastShape([...a.shape], [...b.shape]);
  const operands = [a, b].map((operand) => broadcast(graph, operand, shape));
  const order = leadingOrder(operands);
  const name = graph.node(
    opType,
    operands.map((operand) => arranged(graph, operand, order)),
  );
  const extent = shape.map((_, axis) => Math.max(...operands.map((operand) => operand.extent[axis])));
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
    return compare(graph, 'Greater', x, uniform(graph, [], 0));
  },

  Identity: (_, { x }) => x,
  Cast: (_, { x }, { dtype }: tf.CastAttrs) => {
    if (dtype !== 'float32') throw new Error(`The engine traces float32 only, and cannot cast to ${dtype}.`);
    return x;
  },
};
