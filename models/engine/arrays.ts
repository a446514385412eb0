export type Shape = readonly number[];

/** Numbers at rest, in row-major order: weights in a file, a batch on its way to a device. */
export interface NdArray {
  readonly shape: Shape;
  readonly data: Float32Array;
}

export type Arrays = Readonly<Record<string, NdArray>>;

export const sizeOf = (shape: Shape): number => shape.reduce((size, length) => size * length, 1);

export const zeros = (shape: Shape): NdArray => ({ shape, data: new Float32Array(sizeOf(shape)) });

export const generate = (shape: Shape, next: () => number): NdArray => ({
  shape,
  data: zeros(shape).data.map(() => next()),
});

/** The `index`th slice along the first axis, sharing memory with `array`. */
export function row({ shape, data }: NdArray, index: number): NdArray {
  const size = data.length / shape[0];
  return { shape: shape.slice(1), data: data.subarray(index * size, (index + 1) * size) };
}

/** Their numbers, one array after another. */
export function joined(arrays: readonly NdArray[]): Float32Array {
  const all = new Float32Array(arrays.reduce((length, { data }) => length + data.length, 0));
  let end = 0;
  for (const { data } of arrays) all.set(data, (end += data.length) - data.length);
  return all;
}

export const stack = (rows: readonly NdArray[]): NdArray => ({
  shape: [rows.length, ...rows[0].shape],
  data: joined(rows),
});

export const take = (array: NdArray, indices: readonly number[]): NdArray =>
  stack(indices.map((index) => row(array, index)));

export function mapValues<Key extends string, From, To>(
  record: Readonly<Record<Key, From>>,
  change: (value: From, key: Key) => To,
): Record<Key, To> {
  const entries = Object.entries<From>(record).map(([key, value]) => [key, change(value, key as Key)]);
  return Object.fromEntries(entries) as Record<Key, To>;
}

export const pick = <Value>(
  record: Readonly<Record<string, Value>>,
  wanted: (key: string) => boolean,
): Record<string, Value> => Object.fromEntries(Object.entries(record).filter(([key]) => wanted(key)));

/** Gathers named values under `prefix.`; `within` takes them out again. */
export const under = <Value>(
  prefix: string,
  record: Readonly<Record<string, Value>>,
): Record<string, Value> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [`${prefix}.${key}`, value]));

export const within = <Value>(
  prefix: string,
  record: Readonly<Record<string, Value>>,
): Record<string, Value> =>
  Object.fromEntries(
    Object.entries(record)
      .filter(([key]) => key.startsWith(`${prefix}.`))
      .map(([key, value]) => [key.slice(prefix.length + 1), value]),
  );
