// The safetensors format: the length of a JSON header, the header, then little-endian numbers.
import { Float16Array } from '@petamoriken/float16';
import { z } from 'zod';
import { sizeOf, type Arrays, type NdArray } from '../engine/arrays.ts';
import { fromHalves, halvesOf } from '../engine/halves.ts';

export type Precision = 'F16' | 'F32';

const BYTES = { F16: 2, F32: 4 } as const;
const LENGTH_BYTES = 8;
const LARGEST_HALF = 65504;

const count = z.int().nonnegative();
const Entry = z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) });
const Header = z.object({ __metadata__: z.record(z.string(), z.string()).optional() }).catchall(Entry);

/** Reads the floating-point tensors, as float32. Integer ones, such as PyTorch's step counters, are left out. */
export function readSafetensors(bytes: Uint8Array): Arrays {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const start = bytes.length < LENGTH_BYTES ? Infinity : LENGTH_BYTES + Number(view.getBigUint64(0, true));
  if (start > bytes.length) throw new Error('This is not a safetensors file, or it is cut short.');
  const header = Header.parse(JSON.parse(new TextDecoder().decode(bytes.subarray(LENGTH_BYTES, start))));
  delete header.__metadata__;

  const tensors: [string, NdArray][] = [];
  for (const [name, { dtype, shape, data_offsets: offsets }] of Object.entries<z.infer<typeof Entry>>(
    header,
  )) {
    if (/^([IU]\d+|BOOL)$/.test(dtype)) continue;
    if (dtype !== 'F16' && dtype !== 'F32') throw new Error(`${name} is ${dtype}; Hilum reads F16 and F32.`);
    const [from, to] = offsets.map((offset) => start + offset);
    if (to > bytes.length || to - from !== sizeOf(shape) * BYTES[dtype])
      throw new Error(`The data of ${name} is cut short, or does not fit its shape.`);
    const stored = bytes.subarray(from, to);
    tensors.push([
      name,
      // A copy, since a typed array must start on a multiple of its element's size.
      dtype === 'F32'
        ? { shape, data: new Float32Array(new Uint8Array(stored).buffer) }
        : fromHalves(shape, stored),
    ]);
  }
  return Object.fromEntries(tensors);
}

const bytesOf = (data: Float32Array | Float16Array): Uint8Array =>
  new Uint8Array(data.buffer, data.byteOffset, data.byteLength);

function narrow(name: string, data: Float32Array): Uint8Array {
  const beyond = data.find((value) => !(Math.abs(value) <= LARGEST_HALF));
  if (beyond !== undefined) throw new Error(`${name} holds ${beyond}, which float16 cannot.`);
  return bytesOf(new Float16Array(data));
}

export function writeSafetensors(
  arrays: Arrays,
  precisionOf: (array: NdArray) => Precision = () => 'F32',
): Buffer {
  let offset = 0;
  const parts = Object.entries(arrays).map(([name, array]) => {
    const { shape } = array;
    const dtype = precisionOf(array);
    const bytes = dtype === 'F16' ? (halvesOf(array) ?? narrow(name, array.data)) : bytesOf(array.data);
    offset += bytes.length;
    return { name, bytes, entry: { dtype, shape, data_offsets: [offset - bytes.length, offset] } };
  });
  const header = Buffer.from(
    JSON.stringify(Object.fromEntries(parts.map(({ name, entry }) => [name, entry]))),
  );
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeBigUInt64LE(BigInt(header.length));
  return Buffer.concat([length, header, ...parts.map(({ bytes }) => bytes)]);
}
