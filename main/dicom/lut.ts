import type { DataSet } from 'dicom-parser';
import { Refusal } from '../refusal.ts';
import { bytesOf, elementOf } from './dataset.ts';
import { Tag } from './tags.ts';

export interface Lut {
  /** Inputs outside the table take its first or last entry. */
  readonly lookUp: (input: number) => number;
  /** The largest entry that the table's depth allows. */
  readonly top: number;
}

/** PS3.3 C.11.1.1 and C.11.2.1.1. The first mapped value is signed if the table's input can be negative. */
export function readLut(
  item: DataSet,
  signedInput: boolean,
  descriptor: string = Tag.LUTDescriptor,
  data: string = Tag.LUTData,
): Lut {
  const element = elementOf(item, data);
  if (!element || elementOf(item, descriptor)?.length !== 6)
    throw new Refusal('A lookup table is incomplete.');
  const count = item.uint16(descriptor, 0) || 2 ** 16;
  const first = (signedInput ? item.int16(descriptor, 1) : item.uint16(descriptor, 1)) ?? 0;
  const bits = item.uint16(descriptor, 2) ?? 16;

  // Entries of 8 bits should be packed, but some equipment gives each a word: the length tells which.
  const packed = bits === 8 && element.length < 2 * count;
  const bytes = bytesOf(item, element);
  if (bits < 8 || bits > 16 || bytes.length < (packed ? count : 2 * count))
    throw new Refusal('A lookup table does not match its descriptor.');
  const entries = packed ? bytes : Uint16Array.from({ length: count }, (_, i) => item.uint16(data, i) ?? 0);
  const overflows = entries.some((entry) => entry >= 2 ** bits);
  return {
    lookUp: (input) => entries[Math.min(Math.max(Math.round(input) - first, 0), count - 1)],
    top: 2 ** (overflows ? 16 : bits) - 1,
  };
}
