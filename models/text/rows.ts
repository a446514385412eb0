// A vector times some rows and columns of a table, from either side. Both take eight rows in a sweep, which
// is three times as fast as one.

export const ascending = (count: number, first = 0): Int32Array =>
  new Int32Array(count).map((_, index) => first + index);

/** Part of a table whose rows are `width` long. A row may be named twice. */
export interface Block {
  readonly table: Float32Array;
  readonly width: number;
  readonly rows: Int32Array;
  readonly columns: Int32Array;
}

/** Adds the first `count` rows, each times its weight, to `sums`, which has a number for each column. */
// prettier-ignore
export function addRows(
  { table, width, rows, columns }: Block,
  weights: Float32Array,
  sums: Float32Array,
  count = rows.length,
): void {
  const start = (j: number): number => rows[Math.min(j, count - 1)] * width;
  const weight = (j: number): number => (j < count ? weights[j] : 0);
  let j = 0;
  for (; j + 2 < count; j += 8) {
    const r0 = start(j), r1 = start(j + 1), r2 = start(j + 2), r3 = start(j + 3);
    const r4 = start(j + 4), r5 = start(j + 5), r6 = start(j + 6), r7 = start(j + 7);
    const w0 = weight(j), w1 = weight(j + 1), w2 = weight(j + 2), w3 = weight(j + 3);
    const w4 = weight(j + 4), w5 = weight(j + 5), w6 = weight(j + 6), w7 = weight(j + 7);
    for (let c = 0; c < columns.length; c++) {
      const k = columns[c];
      sums[c] +=
        (w0 * table[r0 + k] + w1 * table[r1 + k] + w2 * table[r2 + k] + w3 * table[r3 + k]) +
        (w4 * table[r4 + k] + w5 * table[r5 + k] + w6 * table[r6 + k] + w7 * table[r7 + k]);
    }
  }
  if (j >= count) return;
  const r0 = start(j), r1 = start(j + 1), w0 = weight(j), w1 = weight(j + 1);
  for (let c = 0; c < columns.length; c++) sums[c] += w0 * table[r0 + columns[c]] + w1 * table[r1 + columns[c]];
}

/** Each row's dot product with `vector`, which has a number for each column. */
// prettier-ignore
export function dotRows({ table, width, rows, columns }: Block, vector: Float32Array): number[] {
  const start = (j: number): number => rows[Math.min(j, rows.length - 1)] * width;
  const dots: number[] = [];
  for (let j = 0; j < rows.length; j += 8) {
    const r0 = start(j), r1 = start(j + 1), r2 = start(j + 2), r3 = start(j + 3);
    const r4 = start(j + 4), r5 = start(j + 5), r6 = start(j + 6), r7 = start(j + 7);
    let d0 = 0, d1 = 0, d2 = 0, d3 = 0, d4 = 0, d5 = 0, d6 = 0, d7 = 0;
    for (let c = 0; c < columns.length; c++) {
      const k = columns[c], v = vector[c];
      d0 += v * table[r0 + k]; d1 += v * table[r1 + k]; d2 += v * table[r2 + k]; d3 += v * table[r3 + k];
      d4 += v * table[r4 + k]; d5 += v * table[r5 + k]; d6 += v * table[r6 + k]; d7 += v * table[r7 + k];
    }
    dots.push(d0, d1, d2, d3, d4, d5, d6, d7);
  }
  dots.length = rows.length;
  return dots;
}
