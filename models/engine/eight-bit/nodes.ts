// ONNX Runtime's operators on unsigned bytes. It is quick only with channels last, and with signed weights.
import { sizeOf } from '../arrays.ts';
import { contributed, type Graph } from '../graph.ts';
import type { Code } from './codes.ts';
import { outputSides, type Convolution } from './convolutions.ts';
import { roundLayer } from './filters.ts';

/** An image as [batch, height, width, channels] of bytes. */
export interface Bytes {
  readonly name: string;
  readonly code: Code;
}

const vector = (graph: Graph, data: Float32Array | Int32Array | Int8Array): string =>
  graph.constant({ shape: [data.length], data });

const zeroOf = (graph: Graph, { zero }: Code): string =>
  graph.constant({ shape: [], data: Uint8Array.of(zero) });

/** With ONNX's scale and zero point. The steps are in the filters, so the scale is 1. */
const operandsOf = (graph: Graph, { name, code }: Bytes): string[] => [
  name,
  graph.scalar(1),
  zeroOf(graph, code),
];

const filterOf = (
  graph: Graph,
  shape: readonly number[],
  weights: Int8Array,
  scales: Float32Array,
): string[] => [
  graph.constant({ shape, data: weights }),
  vector(graph, scales),
  vector(graph, new Int8Array(scales.length)),
];

/** Here and below, floats have their channels last too. */
export function toBytes(graph: Graph, { inputShape }: Convolution, floats: string, code: Code): Bytes {
  // For a whole row of pixels, since ONNX Runtime pays for each run of a broadcast.
  const [, channels, , width] = inputShape;
  const perStep = graph.floats(
    [width, channels],
    new Float32Array(width * channels).map((_, i) => 1 / code.steps[i % channels]),
  );
  const name = graph.node('Mul', [floats, perStep]);
  return { name: graph.node('QuantizeLinear', operandsOf(graph, { name, code })), code };
}

/** A ReLU after it costs nothing: the `code` of a rectified image has its zero at the byte 0. */
export function convolveToBytes(graph: Graph, convolution: Convolution, input: Bytes, code: Code): Bytes {
  const { weights, scales, biases } = roundLayer(convolution, input.code, false);
  const operands = [
    ...operandsOf(graph, input),
    ...filterOf(
      graph,
      convolution.filter.shape,
      weights,
      scales.map((scale, i) => scale / code.steps[i]),
    ),
    graph.scalar(1),
    zeroOf(graph, code),
    vector(graph, biases),
  ];
  return {
    name: graph.node(contributed('QLinearConv'), operands, { ...convolution.window, channels_last: 1 }),
    code,
  };
}

/** A row for each place of the window, with the bytes that lie under it. */
function patchesOf(graph: Graph, convolution: Convolution, { name, code }: Bytes): string {
  const { inputShape, window } = convolution;
  const { kernel_shape: taps, strides, pads } = window;
  let image = name;
  if (pads.some((length) => length > 0))
    image = graph.node('Pad', [
      name,
      graph.integers([0, pads[0], pads[1], 0, 0, pads[2], pads[3], 0]),
      zeroOf(graph, code),
    ]);
  const [rows, columns] = outputSides(convolution);
  const width = inputShape[3] + pads[1] + pads[3];
  if (sizeOf([...taps, ...strides]) > 1) {
    const places = new Int32Array(rows * columns * sizeOf(taps));
    for (let row = 0, i = 0; row < rows; row++)
      for (let column = 0; column < columns; column++)
        for (let y = 0; y < taps[0]; y++)
          for (let x = 0; x < taps[1]; x++)
            places[i++] = (row * strides[0] + y) * width + column * strides[1] + x;
    const pixels = graph.node('Reshape', [image, graph.integers([inputShape[0], -1, inputShape[1]])]);
    image = graph.node('Gather', [pixels, vector(graph, places)], { axis: 1 });
  }
  return graph.node('Reshape', [image, graph.integers([-1, sizeOf(taps) * inputShape[1]])]);
}

/** As a matrix product, since ONNX Runtime's convolution would round its result to a byte, and that is most of the error. */
export function convolveToFloats(graph: Graph, convolution: Convolution, input: Bytes): string {
  const { weights, scales, biases } = roundLayer(convolution, input.code, true);
  const [[batch], outputs] = [convolution.inputShape, scales.length];
  const operands = [
    ...operandsOf(graph, { ...input, name: patchesOf(graph, convolution, input) }),
    ...filterOf(graph, [outputs, weights.length / outputs], weights, scales),
    vector(graph, biases),
  ];
  const product = graph.node(contributed('QGemm'), operands, { transB: 1 });
  const image = graph.node('Reshape', [
    product,
    graph.integers([batch, ...outputSides(convolution), outputs]),
  ]);
  return convolution.rectified ? graph.node('Relu', [image]) : image;
}

/** The largest byte of each channel of each image that a convolution reads: [batch, 1, 1, channels]. */
export const peaksOf = (graph: Graph, { inputShape }: Convolution, { name }: Bytes): string =>
  graph.node(contributed('NhwcMaxPool'), [name], { kernel_shape: inputShape.slice(2) });
