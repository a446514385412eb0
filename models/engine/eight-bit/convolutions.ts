// Finds a traced graph's convolutions, each with the batch norm and the ReLU that follow it.
import { rollup } from 'd3-array';
import { sizeOf, type NdArray, type Shape } from '../arrays.ts';
import type { Graph, Node } from '../graph.ts';
import type { Results } from '../trace.ts';

/** A filter, and the batch norm after it as a gain and a shift for each output. */
export interface Layer {
  readonly filter: NdArray;
  readonly gain: Float32Array;
  readonly shift: Float32Array;
  /** The batch norm's running mean, if there is one. */
  readonly mean?: NdArray;
}

/** Its values are images: [batch, channels, height, width]. */
export interface Convolution extends Layer {
  readonly window: Readonly<Record<'kernel_shape' | 'strides' | 'pads', Shape> & { group: number }>;
  readonly input: string;
  readonly inputShape: Shape;
  readonly output: string;
  readonly rectified: boolean;
  /** Whether another convolution is all that reads its output. */
  readonly chained: boolean;
}

function layerOf(graph: Graph, convolution: Node, norm?: Node): Layer | undefined {
  const arrays = [convolution.input[1], ...(norm?.input.slice(1) ?? [])].map(
    (name) => graph.constantOf(name) as NdArray | undefined,
  );
  if (!arrays.every((array) => array !== undefined)) return undefined;
  const [filter, ...vectors] = arrays;
  const none = new Float32Array(filter.shape[0]);
  if (!norm) return { filter, gain: none.map(() => 1), shift: none };
  const [scale, offset, mean, variance] = vectors.map(({ data }) => data);
  const { float: epsilon } = norm.attributes.epsilon as { float: number };
  const gain = scale.map((value, i) => value / Math.sqrt(variance[i] + epsilon));
  return { filter, gain, mean: vectors[2], shift: offset.map((value, i) => value - gain[i] * mean[i]) };
}

/** In the order in which they run. */
export function convolutionsOf(graph: Graph, results: Results): Convolution[] {
  const ends = Object.values(results).map(({ name }) => name);
  const nodes = graph.leadingTo(ends);
  const readers = rollup(
    nodes.flatMap((node) => node.input.map((name) => ({ name, node }))),
    (uses) => uses.map(({ node }) => node),
    ({ name }) => name,
  );
  const onlyReader = ({ output }: Node, opType: string): Node | undefined => {
    const [first, ...others] = readers.get(output) ?? [];
    return others.length === 0 && !ends.includes(output) && first.opType === opType ? first : undefined;
  };

  return nodes.flatMap((node) => {
    if (node.opType !== 'Conv') return [];
    const norm = onlyReader(node, 'BatchNormalization');
    const layer = layerOf(graph, node, norm);
    if (!layer) return [];
    const relu = onlyReader(norm ?? node, 'Relu');
    const last = relu ?? norm ?? node;
    return {
      ...layer,
      window: node.attributes as Convolution['window'],
      input: node.input[0],
      inputShape: graph.shapes.get(node.input[0]) as Shape,
      output: last.output,
      rectified: relu !== undefined,
      chained: onlyReader(last, 'Conv') !== undefined,
    };
  });
}

export const outputSides = ({
  inputShape,
  window: { kernel_shape: taps, strides, pads },
}: Convolution): number[] =>
  [0, 1].map(
    (axis) =>
      Math.floor((inputShape[2 + axis] + pads[axis] + pads[2 + axis] - taps[axis]) / strides[axis]) + 1,
  );

/** Its multiplications. */
export const workOf = (convolution: Convolution): number =>
  sizeOf(outputSides(convolution)) * sizeOf(convolution.filter.shape);
