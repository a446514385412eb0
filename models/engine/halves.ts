// Float16 weights stay as they are stored until something reads them, which screening never does.
import { getFloat16 } from '@petamoriken/float16';
import type { NdArray, Shape } from './arrays.ts';

const stored = new WeakMap<NdArray, Uint8Array>();

let table: Float32Array | undefined;

function halfTable(): Float32Array {
  const view = new DataView(new ArrayBuffer(2));
  return new Float32Array(2 ** 16).map((_, bits) => {
    view.setUint16(0, bits);
    return getFloat16(view, 0);
  });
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
