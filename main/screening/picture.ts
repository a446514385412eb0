// From a file's bytes to what is seen: by the reader at full size, and by the model as a square.
import sharp from 'sharp';
import type { Square } from '../../models/cxr/standardise.ts';
import { isDicom, parseDicom } from '../dicom/dataset.ts';
import { displayOf } from '../dicom/display.ts';
import { checkFrameCount, readFrame } from '../dicom/frame.ts';
import { geometryOf, UNCALIBRATED, type Geometry } from '../dicom/geometry.ts';
import { BLANK_HEADER, readHeader, type Header } from '../dicom/header.ts';
import { asStored, atFullDepth, paint, type Tones } from '../dicom/tones.ts';
import { checkDimensions, messageOf, Missing, Refusal } from '../refusal.ts';
import type { Shown } from './shown.ts';

// No file is decoded twice, so libvips's cache would only hold memory.
sharp.cache(false);

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** A byte for each pixel, row by row. */
  readonly grey: Uint8Array;
  /** A pixel's height over its width, where that is not 1. */
  readonly aspect?: number;
}

/** A file whose header has been read. Its pixels are decoded only on request. */
export interface ImageFile {
  readonly header: Header;
  /** The file without its DICOM preamble and meta information, which change from road to road. */
  readonly content: Uint8Array;
  /** The first frame's default display. With `size` it is only for `toSquare`, and perhaps smaller. */
  decode(size?: number): Promise<Picture>;
  /** A frame, counted from 0, at full depth. */
  show(frame: number): Promise<Shown>;
}

interface Plane {
  readonly width: number;
  readonly height: number;
  readonly tones: Tones;
  readonly geometry: Geometry;
}

interface Reader extends Pick<ImageFile, 'header' | 'content'> {
  readonly read: (frame: number, enough?: number) => Promise<Plane>;
}

/** PNG, JPEG and WebP. Checking here keeps libvips's other loaders, SVG among them, away from users' files. */
const RASTER_SIGNATURE = /^(89504e47|ffd8ff|52494646.{8}57454250)/;

export const isImage = (start: Buffer): boolean =>
  isDicom(start) || RASTER_SIGNATURE.test(start.toString('hex', 0, 12));

async function readRaster(bytes: Buffer): Promise<Plane> {
  const image = sharp(bytes, { autoOrient: true, ignoreIcc: true, limitInputPixels: false });
  const { depth, autoOrient: size } = await image.metadata();
  checkDimensions(size.width, size.height);
  image.flatten();
  const plane = { ...size, geometry: UNCALIBRATED };
  if (depth !== 'ushort')
    return { ...plane, tones: asStored(await image.toColourspace('b-w').raw().toBuffer(), 255) };
  // A 16-bit export often holds 10 or 12 bits, so it is shown as a DICOM image with no window would be.
  const words = await image.toColourspace('grey16').raw({ depth: 'ushort' }).toBuffer();
  const cells = new Uint16Array(words.buffer, words.byteOffset, size.width * size.height);
  return { ...plane, tones: asStored(cells) };
}

/** Whatever goes wrong inside a reader is the file's doing. */
function refuse(cause: unknown): never {
  if (cause instanceof Refusal) throw cause;
  throw new Refusal(`The file is damaged (${messageOf(cause).split('\n')[0]}).`, { cause });
}

function open(bytes: Buffer): Reader {
  if (bytes.length === 0) throw new Refusal('The file is empty.');
  if (!isImage(bytes)) throw new Refusal('The file is not DICOM, PNG, JPEG or WebP.');
  if (!isDicom(bytes)) return { header: BLANK_HEADER, content: bytes, read: () => readRaster(bytes) };
  const dicom = parseDicom(bytes);
  checkFrameCount(dicom);
  return {
    header: readHeader(dicom),
    content: dicom.content,
    async read(index, enough) {
      const frame = await readFrame(dicom, index, enough);
      const { width, height } = frame;
      return {
        width,
        height,
        tones: displayOf(dicom.dataSet, frame),
        geometry: geometryOf(dicom.dataSet, index),
      };
    },
  };
}

/** With this many pixels for each of the square's, leaving out finer detail hardly shows in it. */
const OVERSAMPLING = 4;

async function decode({ read }: Reader, size = Infinity): Promise<Picture> {
  const { width, height, tones, geometry } = await read(0, OVERSAMPLING * size);
  const [grey, { aspect }] = [paint(tones), geometry];
  return { width, height, grey, ...(aspect !== 1 && { aspect }) };
}

async function show({ header: { frames }, read }: Reader, frame: number): Promise<Shown> {
  if (frame >= frames) throw new Missing(`The image has no frame ${frame + 1}.`);
  const { width, height, tones, geometry } = await read(frame);
  return { width, height, frames, ...geometry, ...atFullDepth(tones) };
}

/** Goes by content, never by name. Throws a `Refusal`, here or in decoding, for a file that cannot be read. */
export function openImage(bytes: Buffer): ImageFile {
  try {
    const reader = open(bytes);
    return {
      header: reader.header,
      content: reader.content,
      decode: (size) => decode(reader, size).catch(refuse),
      show: (frame) => show(reader, frame).catch(refuse),
    };
  } catch (error) {
    return refuse(error);
  }
}

/** Squeezes rather than crops, as the paper does, so that no apex or costophrenic angle is lost. */
export async function toSquare({ width, height, grey }: Picture, size: number): Promise<Square> {
  // DICOM with no window is stretched to the full range. Stretching every picture gives a PNG of the same
  // pixels the same rounding, and so the same scores.
  const bytes = Buffer.from(grey.buffer, grey.byteOffset, grey.length);
  const full = bytes.includes(0) && bytes.includes(255) ? grey : paint(asStored(grey));
  if (width === size && height === size) return full;
  return sharp(full, { raw: { width, height, channels: 1 } })
    .resize(size, size, { fit: 'fill' })
    .toColourspace('b-w')
    .raw()
    .toBuffer();
}
