// A hash table from unordered pairs of word IDs to positive numbers, in one typed array that threads can share.

export type PairTable = Int32Array;

/** Each slot holds the lower ID, the higher ID and the value. A value of 0 marks an empty slot. */
const SLOT = 3;

/** With room for `pairs` of them. */
export const pairTable = (pairs: number): PairTable =>
  new Int32Array(new SharedArrayBuffer(4 * SLOT * 2 ** Math.ceil(Math.log2(1.5 * pairs + 2))));

/** Math.min would branch, each way half the time. */
const lower = (a: number, b: number): number => a ^ ((a ^ b) & ((b - a) >> 31));

/** Where the search for a pair starts. This orders a new model's edges, so a checkpoint depends on it. */
function firstPlace(table: PairTable, a: number, b: number): number {
  const low = lower(a, b);
  const mixed = Math.imul(Math.imul(low, 0x9e3779b1) ^ (a + b - low), 0x85ebca6b);
  return ((mixed ^ (mixed >>> 15)) & (((table.length / SLOT) | 0) - 1)) * SLOT + 2;
}

/** Where the pair's value is, or would go. */
function place(table: PairTable, a: number, b: number): number {
  const low = lower(a, b);
  let at = firstPlace(table, a, b);
  while (((table[at - 2] ^ low) | (table[at - 1] ^ (a + b - low))) !== 0 && table[at] !== 0)
    at = at + SLOT < table.length ? at + SLOT : 2;
  return at;
}

/** The value of each word with the one `gap` after it. */
export function pairValues(table: PairTable, words: Int32Array, gap: number): Int32Array {
  const values = new Int32Array(Math.max(words.length - gap, 0));
  // This loop has no branch, so its look-ups wait for memory together.
  for (let n = 0; n < values.length; n++) values[n] = table[firstPlace(table, words[n], words[n + gap])];
  for (let n = 0; n < values.length; n++)
    if (values[n] !== 0) values[n] = pairValue(table, words[n], words[n + gap]);
  return values;
}

export const pairValue = (table: PairTable, a: number, b: number): number => table[place(table, a, b)];

/** Adds to the pair's value, and returns the sum. */
export function addToPair(table: PairTable, a: number, b: number, amount: number): number {
  const at = place(table, a, b);
  table[at - 2] = Math.min(a, b);
  table[at - 1] = Math.max(a, b);
  return (table[at] += amount);
}

export function* pairsIn(table: PairTable): Generator<[low: number, high: number, value: number]> {
  for (let at = 0; at < table.length; at += SLOT)
    if (table[at + 2] !== 0) yield [table[at], table[at + 1], table[at + 2]];
}

/** Numbers the pairs in `list` (low, high, low, high, …) from 1. */
export function numberPairs(list: ArrayLike<number>): PairTable {
  const table = pairTable(list.length / 2);
  for (let i = 0; i < list.length; i += 2) addToPair(table, list[i], list[i + 1], i / 2 + 1);
  return table;
}
