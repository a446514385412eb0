import { mapValues, type Shape } from './arrays.ts';
import { onBackend } from './backend.ts';
import { withConstants } from './constants.ts';
import { Graph } from './graph.ts';
import { convolution } from './kernels/convolution.ts';
import { elementwise } from './kernels/elementwise.ts';
import type { Kernels } from './kernels/kernel.ts';
import { pooling } from './kernels/pooling.ts';
import { reductions } from './kernels/reduction.ts';
import { shape } from './kernels/shape.ts';
import { dense, uniform, whole, type Value } from './layout.ts';
import { serialise, type Model } from './model.ts';
import * as tf from './tf.ts';

export const KERNELS: Kernels = { ...elementwise, ...shape, ...reductions, ...convolution, ...pooling };

const BACKEND = 'onnx-trace';

/** A plain function over TensorFlow.js ops. What it closes over becomes constants of the graph. */
export type Network<Input extends string = string, Output extends string = string> = (
  inputs: Readonly<Record<Input, tf.Tensor>>,
) => Readonly<Record<Output, tf.Tensor>>;

// ONNX has one namespace, and a training step gives out its weights under the names that they came in by.
export const inputName = (key: string): string => `in:${key}`;
export const outputName = (key: string): string => `out:${key}`;

function isUniform(values: ArrayLike<unknown>): boolean {
  for (let index = 1; index < values.length; index++) if (values[index] !== values[0]) return false;
  return true;
}

/** A TensorFlow.js backend whose tensors hold no numbers: each one's data ID is its traced value. */
class Recorder extends tf.KernelBackend {
  graph = new Graph();

  override write(values: tf.backend_util.BackendValues, shape: number[]): Value {
    // The gradients of sum and mean multiply by ones as large as their input, which must stay symbolic.
    if (isUniform(values)) return uniform(this.graph, shape, Number(values[0]));
    const floats = values instanceof Float32Array ? values : Float32Array.from(values as Int32Array);
    return dense(this.graph.floats(shape, floats), shape);
  }

  override readSync(): never {
    throw new Error('A traced network cannot read a tensor: its numbers exist only when the program runs.');
  }

  override read = (): never => this.readSync();
  override numDataIds = (): number => 0;
  override refCount = (): number => 1;
  override incRef = (): void => undefined;
  override disposeData = (): boolean => true;
  override dispose = (): void => undefined;
  override floatPrecision = (): 32 => 32;
}

const valueOf = (tensor: tf.TensorInfo | undefined): Value => tensor?.dataId as Value;

const infoOf = (value: Value, dtype: tf.DataType = 'float32'): tf.TensorInfo => ({
  dataId: { ...value },
  shape: [...value.shape],
  dtype,
});

const tensorOf = (value: Value): tf.Tensor => tf.engine().makeTensorFromTensorInfo(infoOf(value));

function register(): Recorder {
  const recorder = new Recorder();
  tf.registerBackend(BACKEND, () => recorder, 0);
  for (const [kernelName, kernel] of Object.entries(KERNELS)) {
    const kernelFunc: tf.KernelFunc = ({ inputs, attrs }) => {
      const result = kernel(recorder.graph, mapValues(inputs, valueOf), attrs as never);
      return Array.isArray(result) ? result.map((value) => infoOf(value)) : infoOf(result);
    };
    tf.registerKernel({ kernelName, backendName: BACKEND, kernelFunc });
  }
  return recorder;
}

export interface Trace<Output extends string> extends Model {
  readonly shapes: Readonly<Record<Output, Shape>>;
}

/** Results in row-major order, by their keys. */
export type Results = Readonly<Record<string, Pick<Value, 'name' | 'shape'>>>;

/** Adds nodes to a traced graph, and gives the results to use in place of the network's own. */
export type Rewrite = (graph: Graph, results: Results) => Results;

/** Runs `network` once on inputs of the given shapes, and writes down what it does. */
export function trace<Input extends string, Output extends string>(
  network: Network<Input, Output>,
  inputShapes: Readonly<Record<Input, Shape>>,
  { rewrite = (_, results) => results, hasBlocks }: { rewrite?: Rewrite; hasBlocks?: boolean } = {},
): Trace<Output> {
  const recorder = (tf.findBackend(BACKEND) as Recorder | null) ?? register();
  const graph = (recorder.graph = new Graph(hasBlocks));
  const declared = (shapes: Readonly<Record<string, Shape>>, name: typeof inputName): Record<string, Shape> =>
    Object.fromEntries(Object.entries(shapes).map(([key, shape]) => [name(key), shape]));
  try {
    const results = onBackend(BACKEND, () => {
      const inputs = mapValues(inputShapes, (shape, key) => tensorOf(dense(inputName(key), shape)));
      const outputs = withConstants(
        (array) => tensorOf(dense(graph.constant(array), array.shape)),
        () => network(inputs),
      );
      return mapValues(outputs, (tensor) => ({ name: whole(graph, valueOf(tensor)), shape: tensor.shape }));
    });
    const shapes = mapValues(rewrite(graph, results), ({ name, shape }, key) => {
      graph.expose(name, outputName(key));
      return shape;
    }) as Record<Output, Shape>;
    return { ...serialise(graph, declared(inputShapes, inputName), declared(shapes, outputName)), shapes };
  } finally {
    // The graph holds every weight, which must not outlive the trace.
    recorder.graph = new Graph();
  }
}
