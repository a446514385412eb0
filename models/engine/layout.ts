import { sizeOf, type Shape } from './arrays.ts';
import type { Graph } from './graph.ts';

/** Axes from outermost to innermost in memory, each named by its position in TensorFlow.js's shape. */
export type Order = readonly number[];

/**
 * A traced tensor. It remembers how it lies in memory, so a transpose or a broadcast costs nothing until a
 * kernel needs another arrangement: NHWC code runs on ONNX's NCHW kernels with no copies between them.
 */
export interface Value {
  readonly name: string;
  /** The shape that TensorFlow.js sees. */
  readonly shape: Shape;
  /** What is stored of each axis: all of it, or 1 where the value only repeats along it. */
  readonly extent: Shape;
  readonly order: Order;
}

/** Orders of TensorFlow.js's NHWC images: that of ONNX's own kernels, and that of training (see kernels/pixels.ts). */
export const NCHW = [0, 3, 1, 2];
export const HWNC = [1, 2, 0, 3];
/** Takes an NCHW image back. */
export const NHWC = [0, 2, 3, 1];

export const natural = (rank: number): Order => Array.from({ length: rank }, (_, axis) => axis);

export const permute = (shape: Shape, order: Order): number[] => order.map((axis) => shape[axis]);

export const same = (a: readonly number[], b: readonly number[]): boolean =>
  a.length === b.length && a.every((length, axis) => length === b[axis]);

export const dense = (name: string, shape: Shape, order: Order = natural(shape.length)): Value => ({
  name,
  shape,
  extent: shape,
  order,
});

export const uniform = (graph: Graph, shape: Shape, value: number): Value =>
  broadcast(graph, dense(graph.scalar(value), []), shape);

export const reshaped = (graph: Graph, name: string, from: Shape, to: Shape): string =>
  same(from, to) ? name : graph.reshape(name, from, to);

/** The stored part of `value` in `order`, for a kernel that broadcasts. */
export function arranged(graph: Graph, value: Value, order: Order): string {
  const long = (axis: number): boolean => value.extent[axis] > 1;
  return same(value.order.filter(long), order.filter(long))
    ? reshaped(graph, value.name, permute(value.extent, value.order), permute(value.extent, order))
    : graph.node('Transpose', [value.name], { perm: order.map((axis) => value.order.indexOf(axis)) });
}

/** All of `value` in `order`, with its repeats written out. */
export function whole(graph: Graph, value: Value, order: Order = natural(value.shape.length)): string {
  const name = arranged(graph, value, order);
  return same(value.extent, value.shape)
    ? name
    : graph.node('Expand', [name, graph.integers(permute(value.shape, order))]);
}

/** `value` repeated to fill `shape`, by NumPy's rule. */
export function broadcast(graph: Graph, value: Value, shape: Shape): Value {
  const added = natural(shape.length - value.shape.length);
  const extent = [...added.map(() => 1), ...value.extent];
  const order = [...added, ...value.order.map((axis) => axis + added.length)];
  const name = reshaped(graph, value.name, permute(value.extent, value.order), permute(extent, order));
  return { name, shape, extent, order };
}

/** The order of the value that would cost most to rearrange. */
export const leadingOrder = (values: readonly Value[]): Order =>
  values.reduce((lead, value) => (sizeOf(value.extent) > sizeOf(lead.extent) ? value : lead)).order;

export const transpose = (value: Value, perm: Order): Value => ({
  name: value.name,
  shape: permute(value.shape, perm),
  extent: permute(value.extent, perm),
  order: value.order.map((axis) => perm.indexOf(axis)),
});

export function reshape(graph: Graph, value: Value, shape: Shape): Value {
  if (same(value.shape, shape)) return value;
  const longAxes = (lengths: Shape): Order => natural(lengths.length).filter((axis) => lengths[axis] !== 1);
  const [before, after] = [longAxes(value.shape), longAxes(shape)];
  if (!same(permute(value.shape, before), permute(shape, after)))
    return dense(reshaped(graph, whole(graph, value), value.shape, shape), shape);

  // Only axes of length 1 come or go, so the order and the repeats stay as they are.
  const extent = shape.map((length, axis) => (length === 1 ? 1 : value.extent[before[after.indexOf(axis)]]));
  const order = [
    ...natural(shape.length).filter((axis) => !after.includes(axis)),
    ...value.order.filter((axis) => before.includes(axis)).map((axis) => after[before.indexOf(axis)]),
  ];
  const name = reshaped(graph, value.name, permute(value.extent, value.order), permute(extent, order));
  return { name, shape, extent, order };
}
