import { sizeOf } from '../arrays.ts';
import type { Graph } from '../graph.ts';
import {
  dense,
  natural,
  permute,
  reshape,
  reshaped,
  transpose,
  uniform,
  whole,
  type Value,
} from '../layout.ts';
import * as tf from '../tf.ts';
import type { Kernel, Kernels } from './kernel.ts';

/** ONNX Runtime adds whole rows on one thread, and multiplies them by a row of ones on all. */
function reduceRun(graph: Graph, opType: string, x: Value, run: readonly number[]): Value {
  const shape = x.shape.map((length, axis) => (run.includes(axis) ? 1 : length));
  const width = sizeOf(shape);
  if (opType === 'ReduceMax' || width === 1 || sizeOf(shape.slice(0, run[0])) > 1)
    return dense(graph.node(opType, [x.name, graph.integers(run)], { keepdims: 1 }), shape);
  const count = sizeOf(x.shape) / width;
  const weights = uniform(graph, [1, count], opType === 'ReduceMean' ? 1 / count : 1);
  const rows = dense(reshaped(graph, x.name, x.shape, [count, width]), [count, width]);
  return dense(reshaped(graph, matMul(graph, weights, rows).name, [1, width], shape), shape);
}

/**
 * Reduces one run of neighbouring axes at a time. An image's outermost axis goes alone and first: batch statistics
 * then read memory in order, add up fewer terms at once, and give a GPU a job for every number in a row.
 */
export function reduce(graph: Graph, opType: string, x: Value, axes: readonly number[]): Value {
  const runs: number[][] = [];
  x.order.forEach((axis, position) => {
    if (!axes.includes(axis) || x.shape[axis] === 1) return;
    const run = runs.at(-1);
    if (run?.at(-1) === position - 1 && !(position === 1 && x.shape.length === 4)) run.push(position);
    else runs.push([position]);
  });
  const { name } = runs.reduce(
    (input, run) => reduceRun(graph, opType, input, run),
    dense(whole(graph, x, x.order), permute(x.shape, x.order)),
  );
  const shape = x.shape.map((length, axis) => (axes.includes(axis) ? 1 : length));
  return dense(name, shape, x.order);
}

function reduction(opType: string): Kernel<tf.SumAttrs> {
  return (graph, { x }, { axis, keepDims }) => {
    const axes = tf.util.parseAxisParam(axis, [...x.shape]);
    const reduced = reduce(graph, opType, x, axes);
    const remaining = x.shape.filter((_, index) => !axes.includes(index));
    return keepDims ? reduced : reshape(graph, reduced, remaining);
  };
}

export function matMul(graph: Graph, a: Value, b: Value): Value {
  const batch = tf.backend_util.assertAndGetBroadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2));
  const operands = [a, b].map((operand) => whole(graph, operand));
  return dense(graph.node('MatMul', operands), [...batch, ...a.shape.slice(-2, -1), ...b.shape.slice(-1)]);
}

export function swapLastAxes(x: Value): Value {
  const rank = x.shape.length;
  return transpose(x, [...natural(rank - 2), rank - 1, rank - 2]);
}

/** How many numbers a product should make, for a GPU to be kept busy by it. */
const ENOUGH_SUMS = 2 ** 20;
const FEWEST_TERMS = 512;

/** aᵀ b, for matrices with many rows. Where the result is small, stretches of the rows are multiplied apart. */
export function sumOfProducts(graph: Graph, a: Value, b: Value): Value {
  const [outer, rows] = [a.shape.slice(0, -2), a.shape[a.shape.length - 2]];
  const shape = [...outer, ...a.shape.slice(-1), ...b.shape.slice(-1)];
  let parts = Math.max(Math.floor(Math.min(ENOUGH_SUMS / sizeOf(shape), rows / FEWEST_TERMS)), 1);
  while (rows % parts > 0) parts--;
  const count = sizeOf(outer);
  const [left, right] = [a, b].map((x) =>
    reshape(graph, x, [count * parts, rows / parts, ...x.shape.slice(-1)]),
  );
  const products = matMul(graph, swapLastAxes(left), right);
  if (parts === 1) return reshape(graph, products, shape);
  const apart = reshape(graph, products, [count, parts, sizeOf(shape) / count]);
  return reshape(graph, reduce(graph, 'ReduceSum', apart, [1]), shape);
}

export const reductions: Kernels = {
  Sum: reduction('ReduceSum'),
  Mean: reduction('ReduceMean'),
  Max: (graph, inputs, { reductionIndices, keepDims }: tf.MaxAttrs) =>
    reduction('ReduceMax')(graph, inputs, { axis: reductionIndices, keepDims }),
  BatchMatMul: (graph, { a, b }, { transposeA, transposeB }: tf.BatchMatMulAttrs) =>
    matMul(graph, transposeA ? swapLastAxes(a) : a, transposeB ? swapLastAxes(b) : b),
};
