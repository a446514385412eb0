// From a codestream to its samples, little endian, in one byte each or two. Each kind goes to its fastest decoder,
// and dcmjs-codecs takes what that cannot.
import type { Decoders } from '@cornerstonejs/codec-charls/decodewasmjs';
import pLimit from 'p-limit';
import sharp from 'sharp';
import { MAX_PIXELS, messageOf, Refusal } from '../refusal.ts';
import type { Codestream } from './codestream.ts';

const FAST_CODECS = {
  'jpeg-ls': ['JpegLSDecoder', () => import('@cornerstonejs/codec-charls/decodewasmjs')],
  'jpeg-2000': ['J2KDecoder', () => import('@cornerstonejs/codec-openjpeg/decodewasmjs')],
  htj2k: ['HTJ2KDecoder', () => import('@cornerstonejs/codec-openjph/wasmjs')],
} as const;

const GENERAL_CODECS = {
  baseline: 'decodeJpeg',
  jpeg: 'decodeJpeg',
  'jpeg-ls': 'decodeJpegLs',
  'jpeg-2000': 'decodeJpeg2000',
  htj2k: 'decodeHtJpeg2000',
} as const;

/** The decoders only log these, and go on with invented pixels. A few spare bytes are an encoder's harmless padding. */
const DAMAGE = /error|premature end|bad (Huffman|arithmetic) code|instead of RST|\d\d extraneous bytes/i;

function stopAtDamage(line: string): void {
  if (DAMAGE.test(line)) throw new Error(line.replace(/^.*(::|\] )/, ''));
}

const instances = new Map<string, Decoders>();

async function decodeFast(
  kind: keyof typeof FAST_CODECS,
  bytes: Buffer,
  halvings: number,
): Promise<Uint8Array> {
  const [name, load] = FAST_CODECS[kind];
  const instance =
    instances.get(kind) ?? (await (await load()).default({ print: stopAtDamage, printErr: stopAtDamage }));
  // An exception unwinds past the codec's own clean-up, so an instance is kept only if it finishes.
  instances.delete(kind);
  const decoder = new instance[name]();
  decoder.getEncodedBuffer(bytes.length).set(bytes);
  if (halvings > 0) decoder.decodeSubResolution(halvings, 0);
  else decoder.decode();
  const samples = new Uint8Array(decoder.getDecodedBuffer());
  decoder.delete();
  instances.set(kind, instance);
  return samples;
}

async function decodeWithGeneral(stream: Codestream): Promise<Uint8Array> {
  const { Context, NativeCodecs, log } = (await import('dcmjs-codecs')).default;
  log.info = log.error = stopAtDamage;
  if (!NativeCodecs.isInitialized()) await NativeCodecs.initializeAsync({ logCodecsInfo: true });
  const context = new Context({
    width: stream.width,
    height: stream.height,
    samplesPerPixel: stream.components,
    bitsAllocated: stream.precision > 8 ? 16 : 8,
    bitsStored: stream.precision,
    pixelRepresentation: Number(stream.signed),
    planarConfiguration: 0,
    photometricInterpretation: stream.components === 1 ? 'MONOCHROME2' : 'RGB',
    encodedBuffer: stream.bytes,
  });
  try {
    const result = NativeCodecs[GENERAL_CODECS[stream.kind]](context, { convertColorspaceToRgb: false });
    return result.getDecodedBuffer() ?? new Uint8Array();
  } catch (error) {
    NativeCodecs.release();
    throw error;
  }
}

/** Its one instance is thrown away after a failure, which must not happen under another file. */
const inTurn = pLimit(1);
const decodeGeneral = (stream: Codestream): Promise<Uint8Array> => inTurn(decodeWithGeneral, stream);

/** libjpeg-turbo stops at any warning, harmless or not, so a stream that it stops at gets a second opinion. */
const decodeBaseline = (stream: Codestream): Promise<Uint8Array> =>
  sharp(stream.bytes, { limitInputPixels: MAX_PIXELS, ignoreIcc: true })
    .toColourspace('b-w')
    .raw()
    .toBuffer()
    .catch(() => decodeGeneral(stream));

function decode(stream: Codestream, halvings: number): Promise<Uint8Array> {
  const { kind, components, signed, precision } = stream;
  if (kind === 'baseline') return components === 1 ? decodeBaseline(stream) : decodeGeneral(stream);
  // Cornerstone's codecs clip signed bytes at 0.
  const general = kind === 'jpeg' || (signed && precision <= 8);
  return general ? decodeGeneral(stream) : decodeFast(kind, stream.bytes, halvings);
}

export const decompress = (stream: Codestream, halvings: number): Promise<Uint8Array> =>
  decode(stream, halvings).catch((cause: unknown) => {
    // C++ exceptions arrive as an address or a trap, which say nothing.
    const worded = cause instanceof Error && cause.name === 'Error';
    throw new Refusal(
      `The compressed image is damaged${worded ? ` (${messageOf(cause).split('\n')[0]})` : ''}.`,
      { cause },
    );
  });
