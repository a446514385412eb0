// Float16 weights stay as they are stored until something reads them, which screening never does.
import type { NdArray, Shape } from './arrays.ts';

const stored = new WeakMap<NdArray, Uint8Array>();

let table: Float32Array | undefined;

/** IEEE 754's binary16 has a sign, 5 bits of exponent and 10 of fraction. */
function halfTable(): Float32Array {
  const values = new Float32Array(2 ** 16);
  for (let exponent = 0; exponent < 32; exponent++) {
    const [lead, step] = [exponent > 0 ? 1024 : 0, 2 ** (Math.max(exponent, 1) - 25)];
    for (let fraction = 0, bits = 1024 * exponent; fraction < 1024; fraction++, bits++) {
      values[bits] = exponent < 31 ? (lead + fraction) * step : fraction > 0 ? NaN : Infinity;
      values[bits + 2 ** 15] = -values[bits];
    }
  }
  return values;
}

function widen(bytes: Uint8Array, first: number, floats: Float32Array): Float32Array {
  const values = (table ??= halfTable());
  // Not a Uint16Array, which must start on an even byte.
  const view = new DataView(bytes.buffer, bytes.byteOffset + 2 * first, 2 * floats.length);
  for (let i = 0; i < floats.length; i++) floats[i] = values[view.getUint16(2 * i, true)];
  return floats;
}

/** An array over little-endian float16 `bytes`, which are widened when its data is first read. */
export function fromHalves(shape: Shape, bytes: Uint8Array): NdArray {
  const array = lazily(shape);
  stored.set(array, bytes);
  return array;
}

// Apart from `fromHalves`, so that no closure keeps the bytes once they are widened.
function lazily(shape: Shape): NdArray {
  let data: Float32Array = new Float32Array();
  const array = {
    shape,
    get data() {
      const bytes = stored.get(array);
      if (bytes) data = widen(bytes, 0, new Float32Array(bytes.length / 2));
      stored.delete(array);
      return data;
    },
  };
  return array;
}

/** The float16 bytes of an array that has not been widened. */
export const halvesOf = (array: NdArray): Uint8Array | undefined => stored.get(array);

/** Fills `part` with the array's numbers from `first` on, and widens no others. */
export function readPart(array: NdArray, first: number, part: Float32Array): void {
  const bytes = stored.get(array);
  if (bytes) widen(bytes, first, part);
  else part.set(array.data.subarray(first, first + part.length));
}
