// 3 × 3 convolutions by minimal filtering (Lavin and Gray, 2016): Y = Aᵀ[(G g Gᵀ) ⊙ (Bᵀ d B)]A. A tile of 4 × 4
// outputs takes 36 products where the sum takes 144. Both gradients reuse the forward pass's transforms.
import { cross, least, range, transpose } from 'd3-array';
import type { Shape } from '../arrays.ts';
import type { Graph } from '../graph.ts';
import { dense, reshape, type Value } from '../layout.ts';
import { gather, grid, pixelAt, toImages, toRows } from './pixels.ts';
import { matMul, sumOfProducts, swapLastAxes } from './reduction.ts';
import type { Convolution, Sweep } from './sweep.ts';

/** Where the polynomials are evaluated, beside infinity. Small points of both signs keep rounding low. */
const POINTS = [0, 1, -1, 2, -0.5];

export const suitsWinograd = ({ window, strides }: Sweep): boolean =>
  window.every((length) => length === 3) && strides.every((stride) => stride === 1);

/** The side of the tile that needs the fewest products. Of two that tie, the smaller has the cheaper transforms. */
const tileFor = ({ output: [, height, width] }: Sweep): number =>
  least([2, 3, 4], (tile) => Math.ceil(height / tile) * Math.ceil(width / tile) * (tile + 2) ** 2) ?? 4;

type Matrix = number[][];

/** Takes a polynomial of `terms` coefficients to its values at the tile's points. */
const evaluation = (tile: number, terms: number): Matrix => [
  ...POINTS.slice(0, tile + 1).map((point) => range(terms).map((power) => point ** power)),
  range(terms).map((power) => Number(power === terms - 1)),
];

/** The coefficients of the product of x − root, from the lowest power. */
const withRoots = (roots: readonly number[]): number[] =>
  roots.reduce(
    (terms, root) => [...terms, 0].map((term, power) => (terms[power - 1] ?? 0) - root * term),
    [1],
  );

/** Bᵀ. Each row is Lagrange's polynomial for a point: 1 there, and 0 at the others. */
function interpolation(tile: number): Matrix {
  const points = POINTS.slice(0, tile + 1);
  const finite = points.map((point) => {
    const others = points.filter((other) => other !== point);
    const height = others.reduce((product, other) => product * (point - other), 1);
    return [...withRoots(others).map((term) => term / height), 0];
  });
  return [...finite, withRoots(points)];
}

/** Applies `matrix` down and across the squares that lie along the first axis of `x`. */
function transform(graph: Graph, matrix: Matrix, x: Value): Value {
  const both = cross(matrix, matrix, (down, across) => cross(down, across, (a, b) => a * b));
  const shape = [both.length, both[0].length];
  return matMul(graph, dense(graph.table(shape, both.flat()), shape), x);
}

/** How tiles lie over `output`, and over the image that it is made from. */
interface Tiling {
  readonly tile: number;
  readonly output: Shape;
  readonly before: Shape;
  /** Reading and writing each tile backwards is the same as turning the filter half round. */
  readonly turned?: boolean;
}

const tilesOf = ({ tile, output }: Tiling): [number, number][] =>
  grid(Math.ceil(output[1] / tile), Math.ceil(output[2] / tile));

/** A square of pixels for each tile, transformed: [point, tile and image, channel]. */
function cut(graph: Graph, x: Value, tiling: Tiling, matrix: Matrix): Value {
  const { tile, before, turned } = tiling;
  const [batch, , , channels] = x.shape;
  const [square, tiles] = [grid(matrix[0].length, matrix[0].length), tilesOf(tiling)];
  const places = cross(turned ? square.toReversed() : square, tiles, ([down, across], [row, column]) =>
    pixelAt(x.shape, row * tile + down - before[0], column * tile + across - before[1]),
  );
  const squares = reshape(graph, gather(graph, toRows(graph, x), places), [
    square.length,
    tiles.length * batch * channels,
  ]);
  return reshape(graph, transform(graph, matrix, squares), [
    matrix.length ** 2,
    tiles.length * batch,
    channels,
  ]);
}

const inputPoints = (graph: Graph, x: Value, tiling: Tiling): Value =>
  cut(graph, x, tiling, interpolation(tiling.tile));

/** [point, input, output] */
function filterPoints(graph: Graph, filter: Value, tile: number): Value {
  const [, , inputs, outputs] = filter.shape;
  const squares = reshape(graph, filter, [9, inputs * outputs]);
  return reshape(graph, transform(graph, evaluation(tile, 3), squares), [(tile + 2) ** 2, inputs, outputs]);
}

function assemble(graph: Graph, products: Value, tiling: Tiling): Value {
  const { tile, output, turned } = tiling;
  const [batch, height, width, channels] = output;
  const tiles = tilesOf(tiling).length;
  const points = reshape(graph, products, [products.shape[0], tiles * batch * channels]);
  const squares = transform(graph, transpose(evaluation(tile, tile)), points);
  const places = grid(height, width).map(([y, x]) => {
    const within = (y % tile) * tile + (x % tile);
    const which = Math.floor(y / tile) * Math.ceil(width / tile) + Math.floor(x / tile);
    return (turned ? tile ** 2 - 1 - within : within) * tiles + which;
  });
  return toImages(
    graph,
    gather(graph, reshape(graph, squares, [tile ** 2 * tiles, batch, channels]), places),
    output,
  );
}

export function winograd(graph: Graph, sweep: Sweep): Convolution {
  const tile = tileFor(sweep);
  const forwards = { tile, output: sweep.output, before: sweep.before };
  const backwards = {
    tile,
    output: sweep.input,
    before: sweep.before.map((length) => 2 - length),
    turned: true,
  };
  const filtered = (x: Value, filter: Value, tiling: Tiling): Value => {
    const [data, weights] = [inputPoints(graph, x, tiling), filterPoints(graph, filter, tile)];
    return assemble(graph, matMul(graph, data, tiling.turned ? swapLastAxes(weights) : weights), tiling);
  };
  return {
    forward: (x, filter) => filtered(x, filter, forwards),
    inputGradient: (dy, filter) => filtered(dy, filter, backwards),
    filterGradient(x, dy) {
      const data = inputPoints(graph, x, forwards);
      const errors = cut(graph, dy, { ...forwards, before: [0, 0] }, evaluation(tile, tile));
      const points = sumOfProducts(graph, data, errors);
      const [count, inputs, outputs] = points.shape;
      const squares = transform(
        graph,
        transpose(evaluation(tile, 3)),
        reshape(graph, points, [count, inputs * outputs]),
      );
      return reshape(graph, squares, [3, 3, inputs, outputs]);
    },
  };
}
