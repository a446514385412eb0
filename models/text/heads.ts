import type { Field } from './fields.ts';
import { ascending } from './rows.ts';

/** What a report is. Only a `primary` may be coded without review. */
export const KINDS = [
  'primary',
  'benign',
  'in situ',
  'no residual',
  'history',
  'suspected',
  'metastasis',
  'not a report',
] as const;
export type Kind = (typeof KINDS)[number];

/** One softmax over some rows of the network's last layer. */
export interface Head {
  readonly name: Field | 'kind';
  readonly classes: readonly string[];
}

/** Each head's rows, one for each of its classes. */
export function headRows(heads: readonly Head[]): Int32Array[] {
  let next = 0;
  return heads.map(({ classes: { length } }) => ascending(length, (next += length) - length));
}
