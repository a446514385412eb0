// The code tables as the window needs them.
import { FIELDS, type Field } from '../../models/text/fields.ts';
import type { Tumour } from './export/record.ts';
import type { Tables } from './tables.ts';

export interface CodeBook {
  /** Each field's codes with their names, in the tables' order. */
  readonly names: Readonly<Record<Field, readonly (readonly [string, string])[]>>;
  /** Each morphology, such as 8500/3, with all its names. */
  readonly morphologies: readonly (readonly [string, readonly string[]])[];
}

export type Advice = ReturnType<Tables['grades2018']> & {
  /** What is unusual about the codes together. The registrar may still be right. */
  readonly cautions: readonly string[];
};

export const codeBook = ({ names, morphologyTerms }: Tables): CodeBook => ({
  names: Object.fromEntries(FIELDS.map((field) => [field, [...names[field]]])) as Record<
    Field,
    [string, string][]
  >,
  morphologies: [...morphologyTerms],
});

export function advise(
  tables: Tables,
  {
    subsite,
    laterality,
    histology,
    behavior,
  }: Pick<Tumour, 'subsite' | 'laterality' | 'histology' | 'behavior'>,
): Advice {
  const morphology = `${histology}/${behavior}`;
  const cautions = [];
  if (laterality === '0' && tables.paired.has(subsite))
    cautions.push(`${subsite} is a paired site, which usually has a side.`);
  if (subsite && histology && behavior && !tables.likely(subsite, morphology))
    cautions.push(`${morphology} in ${subsite} is not on the validation list.`);
  return { ...tables.grades2018(subsite, histology), cautions };
}
