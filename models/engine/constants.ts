import type { NdArray } from './arrays.ts';
import * as tf from './tf.ts';

export const upload = ({ shape, data }: NdArray): tf.Tensor => tf.tensor(data, [...shape]);

let lookUp = upload;

/** A weight or a table that a network closes over. It must not change while a program uses it. */
export const constant = (array: NdArray): tf.Tensor => lookUp(array);

/** Does `work` with an engine's own way of making constants. */
export function withConstants<Result>(own: typeof constant, work: () => Result): Result {
  lookUp = own;
  try {
    return work();
  } finally {
    lookUp = upload;
  }
}
