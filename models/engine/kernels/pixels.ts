// Images as rows: [pixel, image, channel]. Moving a pixel is then one long copy, and mixing channels is one
// product of matrices, which are the two things that ONNX Runtime does at full speed with changing weights.
import { cross, groups, range } from 'd3-array';
import type { Shape } from '../arrays.ts';
import type { Graph } from '../graph.ts';
import { dense, HWNC, reshape, transpose, uniform, whole, type Value } from '../layout.ts';
import { reduce } from './reduction.ts';
import { concat } from './shape.ts';
import type { Sweep } from './sweep.ts';

/** In place of a row's number: padding. */
export const OUTSIDE = -1;

export const grid = (height: number, width: number): [number, number][] => cross(range(height), range(width));

export const pixelAt = ([, height, width]: Shape, y: number, x: number): number =>
  y >= 0 && y < height && x >= 0 && x < width ? y * width + x : OUTSIDE;

export function toRows(graph: Graph, images: Value): Value {
  const [batch, height, width, channels] = images.shape;
  return reshape(graph, transpose(images, HWNC), [height * width, batch, channels]);
}

export const toImages = (graph: Graph, rows: Value, [batch, height, width, channels]: Shape): Value =>
  transpose(reshape(graph, rows, [height, width, batch, channels]), [2, 0, 1, 3]);

export function gather(graph: Graph, rows: Value, places: readonly number[]): Value {
  const [count] = rows.shape;
  if (places.length === count && places.every((place, index) => place === index)) return rows;
  const source = places.includes(OUTSIDE)
    ? concat(graph, [dense(whole(graph, rows), rows.shape), uniform(graph, rows.shape.with(0, 1), 0)], 0)
    : rows;
  const indices = graph.integers(places.map((place) => (place === OUTSIDE ? count : place)));
  return dense(graph.node('Gather', [whole(graph, source), indices]), rows.shape.with(0, places.length));
}

/** For each place in the window in turn, the pixels that it passes over. */
export const tapPlaces = ({ input, output, window, strides, before }: Sweep, at = pixelAt): number[] =>
  cross(grid(window[0], window[1]), grid(output[1], output[2]), ([down, across], [y, x]) =>
    at(input, y * strides[0] + down - before[0], x * strides[1] + across - before[1]),
  );

/** [place in the window, output pixel, image, channel] */
export function taps(graph: Graph, x: Value, sweep: Sweep): Value {
  const [batch, height, width] = sweep.output;
  const rows = gather(graph, toRows(graph, x), tapPlaces(sweep));
  return reshape(graph, rows, [sweep.window[0] * sweep.window[1], height * width, batch, x.shape[3]]);
}

/** The gradient of `taps`: each pixel gets the sum of its shares. */
export function spread(graph: Graph, shares: Value, sweep: Sweep, places = tapPlaces(sweep)): Value {
  const [batch, height, width, channels] = sweep.input;
  const sources = range(height * width).map((): number[] => []);
  places.forEach((place, share) => place !== OUTSIDE && sources[place].push(share));
  const rows = reshape(graph, shares, [places.length, batch, channels]);
  // Pixels with the same number of shares are added up together, and then put back in order.
  const alike = groups(range(sources.length), (pixel) => sources[pixel].length).filter(
    ([count]) => count > 0,
  );
  const sums = alike.map(([count, pixels]) => {
    const layers = gather(
      graph,
      rows,
      cross(range(count), pixels, (layer, pixel) => sources[pixel][layer]),
    );
    const sum = reduce(
      graph,
      'ReduceSum',
      reshape(graph, layers, [count, pixels.length * batch * channels]),
      [0],
    );
    return reshape(graph, sum, [pixels.length, batch, channels]);
  });
  if (sums.length === 0) return uniform(graph, sweep.input, 0);
  const order = sources.map(() => OUTSIDE);
  alike.flatMap(([, pixels]) => pixels).forEach((pixel, row) => (order[pixel] = row));
  return toImages(graph, gather(graph, concat(graph, sums, 0), order), sweep.input);
}
