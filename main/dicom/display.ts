// The default display of a frame, in the order of PS3.3 C.11: stored value → Modality LUT or rescale →
// VOI LUT or window → one inversion at most. The viewer and the model both see its result.
import type { DataSet } from 'dicom-parser';
import { Refusal } from '../refusal.ts';
import { codeOf, decimalOf, elementOf, firstItem } from './dataset.ts';
import type { Frame } from './frame.ts';
import { readLut } from './lut.ts';
import { Tag } from './tags.ts';

type Curve = (value: number) => number;

/** Rec. 601, which also defines the Y of DICOM's YBR_FULL. */
const LUMA = [0.299, 0.587, 0.114];

function storedValue({ bitsStored, highBit, signed }: Frame): Curve {
  const unusedAbove = 31 - highBit;
  return signed
    ? (cell) => (cell << unusedAbove) >> (32 - bitsStored)
    : (cell) => (cell << unusedAbove) >>> (32 - bitsStored);
}

function modalityCurve(dataSet: DataSet, frame: Frame): Curve {
  const item = firstItem(dataSet, Tag.ModalityLUTSequence);
  if (item) return readLut(item, frame.signed).lookUp;
  const slope = decimalOf(dataSet, Tag.RescaleSlope) || 1;
  const intercept = decimalOf(dataSet, Tag.RescaleIntercept) ?? 0;
  return (value) => value * slope + intercept;
}

/** C.11.2.1.2 and C.11.2.1.3, onto 0…1 before clipping. */
export function windowCurve(centre: number, width: number, shape: string): Curve {
  if (shape === 'SIGMOID') return (value) => 1 / (1 + Math.exp((-4 * (value - centre)) / width));
  if (shape === 'LINEAR_EXACT' || width < 1) return (value) => (value - centre) / width + 0.5;
  if (width === 1) return (value) => Number(value > centre - 0.5);
  return (value) => (value - (centre - 0.5)) / (width - 1) + 0.5;
}

function voiCurve(dataSet: DataSet, signedInput: boolean): Curve | undefined {
  const item = firstItem(dataSet, Tag.VOILUTSequence);
  if (item) {
    const { lookUp, top } = readLut(item, signedInput);
    return (value) => lookUp(value) / top;
  }
  const [centre, width = 0] = [Tag.WindowCenter, Tag.WindowWidth].map((tag) => decimalOf(dataSet, tag));
  return centre !== undefined && width > 0
    ? windowCurve(centre, width, codeOf(dataSet, Tag.VOILUTFunction))
    : undefined;
}

/** C.7.5.1.1.2: values that fill the frame outside the picture. */
function paddingTest(dataSet: DataSet, { signed }: Frame): (value: number) => boolean {
  const [value, limit = value] = [Tag.PixelPaddingValue, Tag.PixelPaddingRangeLimit].map((tag) => {
    if (elementOf(dataSet, tag)?.length !== 2) return undefined;
    return signed ? dataSet.int16(tag) : dataSet.uint16(tag);
  });
  if (value === undefined || limit === undefined) return () => false;
  return (stored) => stored >= Math.min(value, limit) && stored <= Math.max(value, limit);
}

/** Maps the lowest of the values in `cells` to 0 and the highest to 1. A value of NaN is left out. */
export function fullRange(cells: Frame['cells'], valueOf: Curve): Curve {
  const present = new Uint8Array(2 ** (8 * cells.BYTES_PER_ELEMENT));
  for (let i = 0; i < cells.length; i++) present[cells[i]] = 1;
  let [low, high] = [Infinity, -Infinity];
  present.forEach((seen, cell) => {
    const value = seen ? valueOf(cell) : NaN;
    if (value < low) low = value;
    if (value > high) high = value;
  });
  return (value) => (high > low ? (value - low) / (high - low) : 0);
}

/** Grey levels for `cells`, working out the `brightness` (0…1) of each possible cell only once. */
export function paint(cells: Frame['cells'], brightness: Curve): Uint8Array {
  const table = new Uint8ClampedArray(2 ** (8 * cells.BYTES_PER_ELEMENT)).map(
    (_, cell) => 255 * brightness(cell),
  );
  const grey = new Uint8Array(cells.length);
  for (let i = 0; i < cells.length; i++) grey[i] = table[cells[i]];
  return grey;
}

function monochrome(dataSet: DataSet, frame: Frame): Uint8Array {
  const stored = storedValue(frame);
  const modality = modalityCurve(dataSet, frame);
  const isPadding = paddingTest(dataSet, frame);
  const extremes = frame.signed
    ? [-(2 ** (frame.bitsStored - 1)), 2 ** (frame.bitsStored - 1) - 1]
    : [0, 2 ** frame.bitsStored - 1];
  const voi =
    voiCurve(
      dataSet,
      extremes.some((value) => modality(value) < 0),
    ) ?? fullRange(frame.cells, (cell) => (isPadding(stored(cell)) ? NaN : modality(stored(cell))));
  // MONOCHROME1 and INVERSE say the same thing, and a DX file says both (C.8.11.3.1.2).
  const inverted =
    frame.photometric === 'MONOCHROME1' || codeOf(dataSet, Tag.PresentationLUTShape) === 'INVERSE';
  return paint(frame.cells, (cell) => {
    const brightness = voi(modality(stored(cell)));
    return inverted ? 1 - brightness : brightness;
  });
}

function palette(dataSet: DataSet, frame: Frame): Uint8Array {
  const stored = storedValue(frame);
  const channels = (['Red', 'Green', 'Blue'] as const).map((colour) =>
    readLut(
      dataSet,
      frame.signed,
      Tag[`${colour}PaletteColorLookupTableDescriptor`],
      Tag[`${colour}PaletteColorLookupTableData`],
    ),
  );
  return paint(frame.cells, (cell) =>
    channels.reduce(
      (luma, { lookUp, top }, channel) => luma + (LUMA[channel] * lookUp(stored(cell))) / top,
      0,
    ),
  );
}

function colour({ cells, planar, photometric, bitsStored }: Frame): Uint8Array {
  const pixels = cells.length / 3;
  const [step, gap] = planar ? [1, pixels] : [3, 1];
  const scale = 255 / (2 ** bitsStored - 1);
  const [first, second, third] = (photometric === 'RGB' ? LUMA : [1, 0, 0]).map((weight) => weight * scale);
  const grey = new Uint8ClampedArray(pixels);
  for (let i = 0, at = 0; i < pixels; i++, at += step)
    grey[i] = first * cells[at] + second * cells[at + gap] + third * cells[at + 2 * gap];
  return new Uint8Array(grey.buffer);
}

/** One byte for each pixel. Colour is reduced to its brightness. */
export function display(dataSet: DataSet, frame: Frame): Uint8Array {
  const { photometric, samplesPerPixel } = frame;
  if (samplesPerPixel === 1 && /^MONOCHROME[12]$/.test(photometric)) return monochrome(dataSet, frame);
  if (samplesPerPixel === 1 && photometric === 'PALETTE COLOR') return palette(dataSet, frame);
  if (samplesPerPixel === 3 && /^(RGB|YBR_FULL(_422)?)$/.test(photometric)) return colour(frame);
  throw new Refusal(`Hilum cannot display the Photometric Interpretation "${photometric}".`);
}
