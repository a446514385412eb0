// Is this an upright frontal chest at all? A network scores anything, so the picture is checked first,
// against a Gaussian over the thumbnails of the pack's training images.
import { deviation, min, range } from 'd3-array';
import type { Arrays } from '../engine/arrays.ts';
import { sideOf, type Square } from './standardise.ts';

const CELLS = 10;
/** A chest fits far better as it stands than turned or inverted. Anything else fits about equally badly. */
const UPRIGHT_MARGIN = 0.95;
/** In multiples of a typical validation image's distance. Another hospital's radiographs reach 9. */
const FARTHEST = 12;
/** A picture that fits this much better another way round is taken for a chest that is the wrong way round. */
const CLEARLY_BETTER = 1.5;

export type Thumbnail = readonly number[];

/** Means of 10 × 10 blocks, standardised. All zeros if the picture has no structure at that scale. */
export function thumbnail(square: Square): Thumbnail {
  const side = sideOf(square);
  const edge = (cell: number): number => Math.round((cell * side) / CELLS);
  const means = range(CELLS * CELLS).map((cell) => {
    const [row, column] = [Math.floor(cell / CELLS), cell % CELLS];
    const [top, bottom, left, right] = [row, row + 1, column, column + 1].map(edge);
    let total = 0;
    for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) total += square[y * side + x];
    return total / ((bottom - top) * (right - left));
  });
  const [centre, spread = 0] = [means.reduce((a, b) => a + b) / means.length, deviation(means)];
  return means.map((mean) => (spread < 1 ? 0 : (mean - centre) / spread));
}

/** The squared Mahalanobis distance from the model's `mean`, under its `precision`. */
export function distance({ mean, precision }: Arrays, cells: Thumbnail): number {
  const offset = cells.map((cell, i) => cell - mean.data[i]);
  let total = 0;
  for (let i = 0; i < offset.length; i++)
    for (let j = 0; j < offset.length; j++)
      total += offset[i] * precision.data[i * offset.length + j] * offset[j];
  return total;
}

const quarterTurn = (cells: Thumbnail): Thumbnail =>
  cells.map((_, cell) => cells[(CELLS - 1 - (cell % CELLS)) * CELLS + Math.floor(cell / CELLS)]);

/** Why the picture cannot be scored as it stands, if it cannot. */
export function pictureObjection(model: Arrays, square: Square): string | null {
  const upright = thumbnail(square);
  if (upright.every((cell) => cell === 0)) return 'The picture is blank, or only noise.';
  const turns = [upright];
  while (turns.length < 4) turns.push(quarterTurn(turns[turns.length - 1]));
  const others = [...turns.slice(1), ...turns.map((cells) => cells.map((cell) => -cell))];

  const [own, best = 0] = [distance(model, upright), min(others, (cells) => distance(model, cells))];
  const typical = model.typical.data[0];
  if (own < UPRIGHT_MARGIN * best && own < FARTHEST * typical) return null;
  return own > CLEARLY_BETTER * best && best < CLEARLY_BETTER * typical
    ? 'The picture looks like a chest radiograph that is turned or inverted.'
    : 'The picture does not look like an upright frontal radiograph of a whole chest.';
}
