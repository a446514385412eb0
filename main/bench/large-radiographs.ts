// A radiograph enlarged to a detector's size, in each transfer syntax.
import { deflateRawSync } from 'node:zlib';
import { randomNormal } from 'd3-random';
import sharp from 'sharp';
import { seeded } from '../../models/engine/random.ts';
import { jpegSyntax, RLE, Syntax } from '../dicom/syntaxes.ts';
import { Tag } from '../dicom/tags.ts';
import type { Picture } from '../screening/picture.ts';

/** As a share of the full range. Without noise, an enlarged picture would compress far better than a real one. */
const NOISE = 0.002;

const FORMS = [
  ['uncompressed', Syntax.explicit, 16],
  ['deflated', Syntax.deflated, 16],
  ['RLE', RLE, 16, 'encodeRle'],
  ['JPEG baseline, 8 bits', jpegSyntax(50), 8, 'encodeJpeg', { lossy: true, quality: 90 }],
  ['JPEG extended, 12 bits', jpegSyntax(51), 12, 'encodeJpeg', { lossy: true, quality: 95 }],
  ['JPEG lossless', jpegSyntax(70), 16, 'encodeJpeg', { lossy: false, predictor: 1 }],
  ['JPEG-LS lossless', jpegSyntax(80), 16, 'encodeJpegLs', { lossy: false }],
  ['JPEG-LS near-lossless', jpegSyntax(81), 16, 'encodeJpegLs', { lossy: true, allowedLossyError: 3 }],
  ['JPEG 2000 lossless', jpegSyntax(90), 16, 'encodeJpeg2000', { lossy: false }],
  ['JPEG 2000 lossy', jpegSyntax(91), 16, 'encodeJpeg2000', { lossy: true, rate: 10 }],
  ['HTJ2K lossless', jpegSyntax(201), 16, 'encodeHtJpeg2000', { lossy: false }],
] as const;

const words = (...values: number[]): Buffer => Buffer.from(Uint16Array.from(values).buffer);
const tagged = (tag: string): Buffer => words(parseInt(tag.slice(1, 5), 16), parseInt(tag.slice(5), 16));
const long = (value: number): Buffer => words(value & 0xffff, value >>> 16);
const even = (bytes: Uint8Array, pad = 0): Buffer =>
  Buffer.concat([bytes, Buffer.alloc(bytes.length % 2, pad)]);

function element(tag: string, vr: string, value: string | number): Buffer {
  const bytes = typeof value === 'number' ? words(value) : even(Buffer.from(value), vr === 'UI' ? 0 : 0x20);
  return Buffer.concat([tagged(tag), Buffer.from(vr), words(bytes.length), bytes]);
}

/** PS3.5 A.4: an empty table of offsets, and one fragment. */
function pixelData(bytes: Buffer, encapsulated: boolean): Buffer[] {
  if (!encapsulated) return [tagged(Tag.PixelData), Buffer.from('OW\0\0'), long(bytes.length), bytes];
  const [item, end] = [tagged('xfffee000'), tagged('xfffee0dd')];
  return [
    tagged(Tag.PixelData),
    Buffer.from('OB\0\0'),
    long(0xffffffff),
    item,
    long(0),
    item,
    long(bytes.length),
    bytes,
    end,
    long(0),
  ];
}

function dicomFile(side: number, syntax: string, bits: number, pixels: Buffer[]): Buffer {
  const dataSet = Buffer.concat([
    element(Tag.Modality, 'CS', 'DX'),
    element(Tag.SamplesPerPixel, 'US', 1),
    element(Tag.PhotometricInterpretation, 'CS', 'MONOCHROME2'),
    element(Tag.Rows, 'US', side),
    element(Tag.Columns, 'US', side),
    element(Tag.BitsAllocated, 'US', bits > 8 ? 16 : 8),
    element(Tag.BitsStored, 'US', bits),
    element(Tag.HighBit, 'US', bits - 1),
    element(Tag.PixelRepresentation, 'US', 0),
    element(Tag.WindowCenter, 'DS', String(2 ** (bits - 1))),
    element(Tag.WindowWidth, 'DS', String(2 ** bits)),
    ...pixels,
  ]);
  const content = syntax === Syntax.deflated ? deflateRawSync(dataSet) : dataSet;
  return Buffer.concat([
    Buffer.alloc(128),
    Buffer.from('DICM'),
    element(Tag.TransferSyntaxUID, 'UI', syntax),
    content,
  ]);
}

/**
 * The encoder has no lossy 12 bits. A baseline stream becomes one when its quantisation table is multiplied by 16,
 * which at a quality of 95 still fits in bytes (ITU-T T.81 B.2.2 and B.2.4.1).
 */
export function asTwelveBits(baseline: Uint8Array): Buffer {
  const stream = Buffer.from(baseline);
  const [table, frame] = [stream.indexOf('ffdb', 0, 'hex') + 5, stream.indexOf('ffc0', 0, 'hex')];
  for (let i = table; i < table + 64; i++) stream[i] *= 16;
  [stream[frame + 1], stream[frame + 4]] = [0xc1, 12];
  return stream;
}

/** The first is uncompressed. */
export async function* largeRadiographs(
  { width, height, grey }: Picture,
  side = 3000,
): AsyncGenerator<{ name: string; bytes: Buffer }> {
  const { Context, NativeCodecs } = (await import('dcmjs-codecs')).default;
  const enlarged = await sharp(grey, { raw: { width, height, channels: 1 } })
    .resize(side, side, { fit: 'fill' })
    .toColourspace('b-w')
    .raw()
    .toBuffer();
  const noise = randomNormal.source(seeded('detector'))(0, NOISE);
  const deep = new Uint16Array(enlarged).map(
    (level) => 0xffff * Math.min(Math.max(level / 255 + noise(), 0), 1),
  );
  await NativeCodecs.initializeAsync();
  for (const [name, syntax, bits, encode, parameters] of FORMS) {
    const depth = bits === 16 ? 16 : 8;
    const decodedBuffer =
      depth === 16 ? new Uint8Array(deep.buffer) : new Uint8Array(deep.map((cell) => cell >> 8));
    const context = new Context({
      width: side,
      height: side,
      samplesPerPixel: 1,
      bitsAllocated: depth,
      bitsStored: depth,
      pixelRepresentation: 0,
      planarConfiguration: 0,
      photometricInterpretation: 'MONOCHROME2',
      decodedBuffer,
    });
    let encoded = encode && NativeCodecs[encode](context, parameters).getEncodedBuffer();
    if (encoded && bits === 12) encoded = asTwelveBits(encoded);
    yield {
      name,
      bytes: dicomFile(side, syntax, bits, pixelData(even(encoded ?? decodedBuffer), encoded !== undefined)),
    };
  }
}
