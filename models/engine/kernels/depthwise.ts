// A depthwise convolution and both of its gradients are one operation, once each channel of each image is a plane
// with a filter of its own: the filter's gradient is the image convolved with the errors.
import { range } from 'd3-array';
import { sizeOf, type Shape } from '../arrays.ts';
import { inBlocks, type Graph } from '../graph.ts';
import { broadcast, dense, NCHW, NHWC, reshape, reshaped, transpose, whole, type Value } from '../layout.ts';
import { gather, toImages, toRows } from './pixels.ts';
import { reduce } from './reduction.ts';
import type { Convolution, Sweep } from './sweep.ts';

/** Floats in the widest vector. A block of planes is that wide, or half of it. */
const WIDEST_BLOCK = 16;

/** `filters` are laid out as images are. Where planes can go in blocks, it is several times as fast. */
function convolvePlanes(graph: Graph, images: Value, filters: Value, pads: Shape, output: Shape): Value {
  const planes = output[0] * output[3];
  const blocked = graph.hasBlocks && planes % WIDEST_BLOCK === 0;
  function toPlanes(x: Value): string {
    const image = whole(graph, reshape(graph, toRows(graph, x), [1, x.shape[1], x.shape[2], planes]));
    return blocked
      ? graph.node(inBlocks('ReorderInput'), [image], { channels_last: 1 })
      : graph.node('Transpose', [image], { perm: NCHW });
  }
  const window = filters.shape.slice(1, 3);
  const weights = reshaped(graph, toPlanes(filters), [1, planes, ...window], [planes, 1, ...window]);
  const sums = graph.node(blocked ? inBlocks('Conv') : 'Conv', [toPlanes(images), weights], {
    kernel_shape: window,
    pads,
    group: planes,
  });
  const image = blocked
    ? graph.node(inBlocks('ReorderOutput'), [sums], { channels: planes, channels_last: 1 })
    : graph.node('Transpose', [sums], { perm: NHWC });
  return toImages(graph, dense(image, [1, output[1], output[2], planes]), output);
}

/** At stride 1, with one filter for each channel. */
export function depthwise(graph: Graph, { input, output, window, before, after }: Sweep): Convolution {
  const [batch, , , channels] = input;
  const [pads, filters] = [
    [...before, ...after],
    [batch, ...window, channels],
  ];
  const forEachImage = (filter: Value): Value =>
    broadcast(graph, reshape(graph, filter, filters.with(0, 1)), filters);
  return {
    forward: (x, filter) => convolvePlanes(graph, x, forEachImage(filter), pads, output),
    inputGradient(dy, filter) {
      const area = sizeOf(window);
      const turned = gather(graph, reshape(graph, filter, [area, channels]), range(area).reverse());
      const rest = pads.map((length, side) => window[side % 2] - 1 - length);
      return convolvePlanes(graph, dy, forEachImage(turned), rest, input);
    },
    filterGradient: (x, dy) =>
      transpose(reduce(graph, 'ReduceSum', convolvePlanes(graph, x, dy, pads, filters), [0]), [1, 2, 3, 0]),
  };
}
