import type { Field } from './fields.ts';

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

/** Each head's first row. */
export function firstRows(heads: readonly Head[]): number[] {
  let next = 0;
  return heads.map(({ classes }) => (next += classes.length) - classes.length);
}
