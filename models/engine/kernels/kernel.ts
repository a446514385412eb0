import type { Graph } from '../graph.ts';
import type { Value } from '../layout.ts';

/**
 * Records the ONNX nodes for one TensorFlow.js kernel. Inputs come under TensorFlow.js's names for them, or
 * under their positions where the kernel takes a list.
 */
export type Kernel<Attributes = never> = (
  graph: Graph,
  inputs: Readonly<Record<string, Value>>,
  attributes: Attributes,
) => Value | Value[];

export type Kernels = Readonly<Record<string, Kernel>>;
