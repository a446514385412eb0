import { TensorProto_DataType as DataType } from 'onnx-buf';
import type { Shape } from './arrays.ts';

/** One of ONNX Runtime's own operators (docs/ContribOperators.md in its source). */
export const contributed = (opType: string): string => `com.microsoft:${opType}`;

/** One of those that it turns convolutions into on an x64 CPU, whose channels lie in blocks of a vector's width. */
export const inBlocks = (opType: string): string => `com.microsoft.nchwc:${opType}`;

export type Attributes = Readonly<Record<string, number | readonly number[] | { float: number }>>;

export interface Node {
  readonly opType: string;
  readonly input: readonly string[];
  readonly output: string;
  readonly attributes: Attributes;
}

type Integers = Uint8Array | Int8Array | Int32Array | BigInt64Array;

interface Constant {
  readonly shape: Shape;
  readonly data: Float32Array | Integers;
}

/** An ONNX graph being written. Values go by name, and asking for the same node twice writes it once. */
export class Graph {
  readonly #nodes: Node[] = [];
  readonly #constants = new Map<string, Constant>();
  readonly #written = new Map<string, string>();
  readonly #fixed = new Set<string>();
  readonly #unshaped = new Map<string, { name: string; shape: Shape }>();
  /** Of the images that go into each `Conv` node, for a rewrite that needs them. */
  readonly shapes = new Map<string, Shape>();
  /** Whether the device has the operators of `inBlocks`. */
  readonly hasBlocks: boolean;

  constructor(hasBlocks = false) {
    this.hasBlocks = hasBlocks;
  }

  node(opType: string, input: readonly string[], attributes: Attributes = {}): string {
    return this.#once([opType, input, attributes], () =>
      this.#append(opType, input, `${opType}_${this.#nodes.length}`, attributes),
    );
  }

  constant(constant: Constant): string {
    const name = `constant_${this.#constants.size}`;
    this.#constants.set(name, constant);
    return name;
  }

  floats(shape: Shape, data: Float32Array): string {
    return this.constant({ shape, data });
  }

  constantOf(value: string): Constant | undefined {
    return this.#constants.get(value);
  }

  /** A few numbers that many nodes may ask for. */
  table(shape: Shape, values: readonly number[]): string {
    return this.#once(['table', shape, String(values)], () => this.floats(shape, Float32Array.from(values)));
  }

  scalar(value: number): string {
    return this.table([], [value]);
  }

  integers(values: readonly number[]): string {
    return this.#once(['integers', values], () =>
      this.constant({ shape: [values.length], data: BigInt64Array.from(values, BigInt) }),
    );
  }

  /** A run of reshapes is one node, or none: a step of DenseNet has thousands, and each costs microseconds. */
  reshape(value: string, from: Shape, to: Shape): string {
    const source = this.#unshaped.get(value) ?? { name: value, shape: from };
    if (String(source.shape) === String(to)) return source.name;
    const name = this.node('Reshape', [source.name, this.integers(to)]);
    this.#unshaped.set(name, source);
    return name;
  }

  /** Turns a comparison's result into ones and zeros: every traced value is a float. */
  mask(comparison: string): string {
    return this.node('Cast', [comparison], { to: DataType.FLOAT });
  }

  /** Whether `value` follows from constants alone, so that ONNX Runtime works it out as it loads the graph. */
  isFixed(value: string): boolean {
    return this.#constants.has(value) || this.#fixed.has(value);
  }

  expose(value: string, name: string): void {
    this.#append('Identity', [value], name, {});
  }

  /** The nodes that `outputs` need, in order. The tape asks for many gradients that nothing does. */
  leadingTo(outputs: readonly string[]): Node[] {
    const needed = new Set(outputs);
    const nodes: Node[] = [];
    for (const node of this.#nodes.toReversed()) {
      if (!needed.has(node.output)) continue;
      nodes.push(node);
      for (const name of node.input) needed.add(name);
    }
    return nodes.reverse();
  }

  #append(opType: string, input: readonly string[], output: string, attributes: Attributes): string {
    if (input.every((value) => this.isFixed(value))) this.#fixed.add(output);
    this.#nodes.push({ opType, input, output, attributes });
    return output;
  }

  #once(description: unknown, write: () => string): string {
    const key = JSON.stringify(description);
    const name = this.#written.get(key) ?? write();
    this.#written.set(key, name);
    return name;
  }
}
