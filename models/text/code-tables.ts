import type { Field } from './fields.ts';

/** The facts that codes are checked against. They change with the year of diagnosis, so a site can replace them. */
export interface CodeTables {
  /** Every valid code of each field, with its name. */
  readonly names: Readonly<Record<Field, ReadonlyMap<string, string>>>;
  /** Every name of each morphology, such as 8500/3, the preferred one first. */
  readonly morphologyTerms: ReadonlyMap<string, readonly string[]>;
  /** The subsites that need a laterality. */
  readonly paired: ReadonlySet<string>;
  /** Whether the validation list has this morphology, such as 8500/3, for this subsite. */
  likely(subsite: string, morphology: string): boolean;
}
