// A graph in ONNX's own form.
import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  type AttributeProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';
import type { NdArray, Shape } from './arrays.ts';
import type { Attributes, Graph, Node } from './graph.ts';
import { halvesOf } from './halves.ts';

const OPSET = 18n;
const IR_VERSION = 8n;
/** A larger constant is handed over as it lies in memory, where protobuf would copy it three times. */
const MOST_INLINE_BYTES = 2 ** 15;

export interface Model {
  readonly model: Uint8Array;
  /** The large constants, under the names by which the model refers to them. */
  readonly externalData: { path: string; data: Uint8Array }[];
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

function operatorOf(name: string): { opType: string; domain?: string } {
  const parts = name.split(':');
  return parts.length === 1 ? { opType: name } : { domain: parts[0], opType: parts[1] };
}

/** ONNX Runtime would copy a result that another node also reads, so its own node takes the output's name. */
function withoutCopies(nodes: readonly Node[]): Node[] {
  const made = new Set(nodes.map(({ output }) => output));
  const names = new Map<string, string>();
  for (const { opType, input, output } of nodes)
    if (opType === 'Identity' && made.has(input[0])) names.set(input[0], output);
  const renamed = (name: string): string => names.get(name) ?? name;
  return nodes
    .map((node) => ({ ...node, input: node.input.map(renamed), output: renamed(node.output) }))
    .filter(({ input, output }) => input[0] !== output);
}

const nodeProto = ({
  opType,
  input,
  output,
  attributes,
}: Node): MessageInitShape<typeof NodeProtoSchema> => ({
  ...operatorOf(opType),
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

export function serialise(
  graph: Graph,
  inputs: Readonly<Record<string, Shape>>,
  outputs: Readonly<Record<string, Shape>>,
): Model {
  const nodes = withoutCopies(graph.leadingTo(Object.keys(outputs)));
  const casts: Node[] = [];
  const initializer: MessageInitShape<typeof TensorProtoSchema>[] = [];
  const externalData: Model['externalData'] = [];
  function store(name: string, shape: Shape, dataType: DataType, view: ArrayBufferView): void {
    const data = new Uint8Array(view.buffer as ArrayBuffer, view.byteOffset, view.byteLength);
    const tensor = { name, dataType, dims: shape.map(BigInt) };
    if (data.length <= MOST_INLINE_BYTES) initializer.push({ ...tensor, rawData: data });
    else {
      initializer.push({
        ...tensor,
        dataLocation: DataLocation.EXTERNAL,
        externalData: [{ key: 'location', value: name }],
      });
      externalData.push({ path: name, data });
    }
  }

  for (const name of new Set(nodes.flatMap(({ input }) => input))) {
    const constant = graph.constantOf(name);
    if (!constant) continue;
    const halves = halvesOf(constant as NdArray);
    if (halves) {
      // ONNX Runtime widens it.
      store(`${name}_half`, constant.shape, DataType.FLOAT16, halves);
      casts.push({
        opType: 'Cast',
        input: [`${name}_half`],
        output: name,
        attributes: { to: DataType.FLOAT },
      });
    } else store(name, constant.shape, DATA_TYPES[constant.data[Symbol.toStringTag]], constant.data);
  }
  const domains = new Set(nodes.flatMap(({ opType }) => operatorOf(opType).domain ?? []));
  const model = create(ModelProtoSchema, {
    irVersion: IR_VERSION,
    opsetImport: [{ version: OPSET }, ...[...domains].map((domain) => ({ domain, version: 1n }))],
    graph: {
      name: 'trace',
      node: [...casts, ...nodes].map(nodeProto),
      initializer,
      input: Object.entries(inputs).map(declaration),
      output: Object.entries(outputs).map(declaration),
    },
  });
  return { model: toBinary(ModelProtoSchema, model), externalData };
}
