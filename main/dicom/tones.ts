// The end of the pixel pipeline. The model's 8 bits and the viewer's 16 are both made from one `Tones`.
import { range } from 'd3-array';
import type { Shown, Window } from '../screening/shown.ts';

export type Cells = Uint8Array | Uint16Array | Uint32Array | Float32Array | Float64Array;
export type Curve = (input: number) => number;

export interface Tones {
  readonly cells: Cells;
  /** A cell's value. Higher is brighter, and padding is NaN. */
  readonly valueOf: Curve;
  /** The values are whole multiples of this apart. It is 0 for floating point. */
  readonly step: number;
  /** Linear, over those values. With none, the display runs from the lowest value to the highest. */
  readonly windows: readonly Window[];
}

export const DEEPEST = 2 ** 16 - 1;

/** Cells that are their own values, with `white` as the brightest if it is known. */
export const asStored = (cells: Cells, white?: number): Tones => ({
  cells,
  valueOf: Number,
  step: 1,
  windows: white === undefined ? [] : [{ label: 'Default', lower: 0, upper: white }],
});

/** Up to 16 bits, a curve is worked out once for each possible cell, and not for each pixel. */
const tableSize = ({ BYTES_PER_ELEMENT }: Cells): number =>
  BYTES_PER_ELEMENT <= 2 ? 256 ** BYTES_PER_ELEMENT : 0;

function distinctCells(cells: Cells): Cells | number[] {
  if (tableSize(cells) === 0) return cells;
  if (cells instanceof Uint8Array) {
    // Node's search is vectorised, and stops at a level's first pixel.
    const bytes = Buffer.from(cells.buffer, cells.byteOffset, cells.length);
    return range(256).filter((level) => bytes.includes(level));
  }
  const present = new Uint8Array(tableSize(cells));
  for (let i = 0; i < cells.length; i++) present[cells[i]] = 1;
  return range(present.length).filter((cell) => present[cell]);
}

function survey({ cells, valueOf }: Tones): { lower: number; upper: number; padded: boolean } {
  let [lower, upper, padded] = [Infinity, -Infinity, false];
  for (const cell of distinctCells(cells)) {
    const value = valueOf(cell);
    if (!Number.isFinite(value)) padded = true;
    else {
      lower = Math.min(lower, value);
      upper = Math.max(upper, value);
    }
  }
  return lower <= upper ? { lower, upper, padded } : { lower: 0, upper: 0, padded };
}

/** Takes a value to its brightness in the default display: 0…1, before clipping. */
export function defaultWindow(tones: Tones): Curve {
  const { lower, upper } = tones.windows.at(0) ?? survey(tones);
  return (value) => (upper > lower ? (value - lower) / (upper - lower) : 0);
}

/** A typed array stores NaN as 0, which is how padding comes out black. */
function mapCells<Levels extends Uint8Array | Uint16Array>(
  cells: Cells,
  curve: Curve,
  Levels: new (length: number) => Levels,
): Levels {
  const table = new Levels(tableSize(cells));
  for (let cell = 0; cell < table.length; cell++) table[cell] = curve(cell);
  if (cells instanceof Levels && table.every((level, cell) => level === cell)) return cells;
  const levels = new Levels(cells.length);
  if (table.length === 0) for (let i = 0; i < cells.length; i++) levels[i] = curve(cells[i]);
  else if (cells instanceof Uint16Array && levels instanceof Uint8Array) narrow(cells, table, levels);
  else lookUp(cells, table, levels);
  return levels;
}

const viewOf = ({ buffer, byteOffset, byteLength }: Cells): DataView =>
  new DataView(buffer, byteOffset, byteLength);

/** Most of a large radiograph's time goes here, so four pixels take two reads and one write. */
function narrow(cells: Uint16Array, table: Cells, levels: Uint8Array): void {
  const from = viewOf(cells);
  const to = viewOf(levels);
  const whole = cells.length - (cells.length % 4);
  for (let i = 0; i < whole; i += 4) {
    const a = from.getInt32(2 * i, true);
    const b = from.getInt32(2 * i + 4, true);
    const four =
      table[a & 0xffff] | (table[a >>> 16] << 8) | (table[b & 0xffff] << 16) | (table[b >>> 16] << 24);
    to.setInt32(i, four, true);
  }
  for (let i = whole; i < cells.length; i++) levels[i] = table[cells[i]];
}

/** Four pixels a turn share the checks on the arrays' types. */
function lookUp(cells: Cells, table: Cells, levels: Cells): void {
  let i = 0;
  for (const last = cells.length - 3; i < last; i += 4) {
    levels[i] = table[cells[i]];
    levels[i + 1] = table[cells[i + 1]];
    levels[i + 2] = table[cells[i + 2]];
    levels[i + 3] = table[cells[i + 3]];
  }
  for (; i < cells.length; i++) levels[i] = table[cells[i]];
}

function greyLevels(tones: Tones): Curve {
  const brightness = defaultWindow(tones);
  const level = new Uint8ClampedArray(1);
  return (cell) => {
    level[0] = 255 * brightness(tones.valueOf(cell));
    return level[0];
  };
}

/** The default display: a byte for each pixel. */
export const paint = (tones: Tones): Uint8Array => mapCells(tones.cells, greyLevels(tones), Uint8Array);

/** One level for each step of the values wherever 16 bits allow it, so that no window shows any rounding. */
export function atFullDepth(tones: Tones): Pick<Shown, 'values' | 'windows'> {
  const { lower, upper, padded } = survey(tones);
  const black = padded ? Math.min(lower, tones.windows.at(0)?.lower ?? lower) : lower;
  const origin = tones.step ? lower - tones.step * Math.ceil((lower - black) / tones.step) : black;
  const step = Math.max(tones.step, (upper - origin) / DEEPEST) || 1;
  const level: Curve = (value) => (value - origin) / step;
  const fullRange = { label: 'Full range', lower, upper: upper > lower ? upper : lower + step };
  return {
    values: mapCells(tones.cells, (cell) => Math.round(level(tones.valueOf(cell))), Uint16Array),
    windows: [...tones.windows, fullRange].map((window) => ({
      label: window.label,
      lower: level(window.lower),
      upper: level(window.upper),
    })),
  };
}
