import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  TensorProto_DataType as DataType,
  type AttributeProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';
import type { NdArray, Shape } from './arrays.ts';
import { halvesOf } from './halves.ts';

const OPSET = 18n;
const IR_VERSION = 8n;
/** The domain of ONNX Runtime's own operators (docs/ContribOperators.md in its source). */
const CONTRIBUTED = 'com.microsoft';

export const contributed = (opType: string): string => `${CONTRIBUTED}:${opType}`;

type Attributes = Readonly<Record<string, number | readonly number[] | { float: number }>>;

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

const attribute = ([name, value]: [string, Attributes[string]]): MessageInitShape<
  typeof AttributeProtoSchema
> =>
  typeof value === 'number'
    ? { name, type: AttributeType.INT, i: BigInt(value) }
    : 'float' in value
      ? { name, type: AttributeType.FLOAT, f: value.float }
      : { name, type: AttributeType.INTS, ints: value.map(BigInt) };

const declaration = ([name, shape]: [string, Shape]): MessageInitShape<typeof ValueInfoProtoSchema> => ({
  name,
  type: {
    value: {
      case: 'tensorType',
      value: {
        elemType: DataType.FLOAT,
        shape: { dim: shape.map((length) => ({ value: { case: 'dimValue', value: BigInt(length) } })) },
      },
    },
  },
});

const nodeProto = ({
  opType,
  input,
  output,
  attributes,
}: Node): MessageInitShape<typeof NodeProtoSchema> => ({
  ...(opType.includes(':') ? { domain: CONTRIBUTED, opType: opType.split(':')[1] } : { opType }),
  input: [...input],
  output: [output],
  attribute: Object.entries(attributes).map(attribute),
});

const DATA_TYPES = {
  Float32Array: DataType.FLOAT,
  Uint8Array: DataType.UINT8,
  Int8Array: DataType.INT8,
  Int32Array: DataType.INT32,
  BigInt64Array: DataType.INT64,
};

function tensorProto(name: string, constant: Constant): MessageInitShape<typeof TensorProtoSchema> {
  const [dims, halves] = [constant.shape.map(BigInt), halvesOf(constant as NdArray)];
  if (halves) return { name, dims, dataType: DataType.FLOAT16, rawData: halves as Uint8Array<ArrayBuffer> };
  const { data } = constant;
  const rawData = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
  return { name, dims, dataType: DATA_TYPES[data[Symbol.toStringTag]], rawData };
}

/** An ONNX graph being written. Values go by name, and asking for the same node twice writes it once. */
export class Graph {
  readonly #nodes: Node[] = [];
  readonly #constants = new Map<string, Constant>();
  readonly #written = new Map<string, string>();
  readonly #fixed = new Set<string>();
  /** Of the images that go into each `Conv` node, for a rewrite that needs them. */
  readonly shapes = new Map<string, Shape>();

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

  /** The numbers of a value that was given as floats. */
  arrayOf(value: string): NdArray | undefined {
    return this.#constants.get(value) as NdArray | undefined;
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

  serialise(inputs: Readonly<Record<string, Shape>>, outputs: Readonly<Record<string, Shape>>): Uint8Array {
    const nodes = this.leadingTo(Object.keys(outputs));
    const needed = new Set(nodes.flatMap(({ input }) => input));
    const casts: Node[] = [];
    const initializer = [...this.#constants]
      .filter(([name]) => needed.has(name))
      .map(([name, constant]) => {
        if (!halvesOf(constant as NdArray)) return tensorProto(name, constant);
        // ONNX Runtime widens it as it loads the graph.
        casts.push({
          opType: 'Cast',
          input: [`${name}_half`],
          output: name,
          attributes: { to: DataType.FLOAT },
        });
        return tensorProto(`${name}_half`, constant);
      });
    const graph = {
      name: 'trace',
      node: [...casts, ...nodes].map(nodeProto),
      initializer,
      input: Object.entries(inputs).map(declaration),
      output: Object.entries(outputs).map(declaration),
    };
    const opsetImport = [{ version: OPSET }, { domain: CONTRIBUTED, version: 1n }];
    return toBinary(
      ModelProtoSchema,
      create(ModelProtoSchema, { irVersion: IR_VERSION, opsetImport, graph }),
    );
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
