// Codes by name, and names by code.
import type { Advice, CodeBook } from '../../main/coding/code-book.ts';
import type { Tumour } from '../../main/coding/export/record.ts';
import type { Item } from './form.ts';

export interface Option {
  readonly code: string;
  readonly name: string;
  readonly synonyms?: readonly string[];
  readonly change: Partial<Tumour>;
}

/** What the codes of one tumour are looked up in. Its grades and the name of its histology depend on the rest. */
export interface Context {
  readonly book: CodeBook;
  readonly tumour: Tumour;
  readonly advice: Advice | undefined;
}

function listed({ book, advice }: Context, item: Item): readonly (readonly [string, string])[] {
  if (item !== 'gradeClinical' && item !== 'gradePathological') return book.names[item];
  return (
    advice?.[item === 'gradeClinical' ? 'clinical' : 'pathological'].map(
      ({ code, name }) => [code, name] as const,
    ) ?? []
  );
}

export function nameOf(context: Context, item: Item, code: string): string {
  const morphology = `${code}/${context.tumour.behavior}`;
  const term =
    item === 'histology'
      ? context.book.morphologies.find(([each]) => each === morphology)?.[1][0]
      : undefined;
  return term ?? listed(context, item).find(([each]) => each === code)?.[1] ?? '';
}

/** Every valid code of an item, those that suit the rest of the tumour first. */
export function optionsOf(context: Context, item: Item): Option[] {
  const { book, tumour } = context;
  // A morphology's name says its behaviour too, so choosing one sets both.
  const options: Option[] =
    item === 'histology'
      ? book.morphologies.map(([code, [name, ...synonyms]]) => ({
          code,
          name,
          synonyms,
          change: { histology: code.slice(0, 4), behavior: code.slice(5) },
        }))
      : listed(context, item).map(([code, name]) => ({ code, name, change: { [item]: code } }));
  const suits = ({ code }: Option): number =>
    Number(
      item === 'histology' ? code.endsWith(`/${tumour.behavior || '3'}`) : code.startsWith(`${tumour.site}.`),
    );
  const none = item.startsWith('grade') ? [{ code: '–', name: 'Leave blank', change: { [item]: '' } }] : [];
  return [...options.sort((a, b) => suits(b) - suits(a)), ...none];
}

/** ICD-O is written in American spelling, and reports often are not. */
const spelled = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[ao]e/g, 'e')
    .replace(/our/g, 'or')
    .replace(/[^a-z\d]+/g, ' ')
    .trim();

const bare = (code: string): string =>
  code
    .toLowerCase()
    .replace(/[^a-z\d]/g, '')
    .replace(/^c(?=\d)/, '');

/** By number (C50.9, 509, 8500/3) or by the beginnings of a name's words. A synonym that matches becomes the name. */
export function search(options: readonly Option[], query: string): Option[] {
  const [number, phrase] = [bare(query), spelled(query)];
  if (phrase === '') return [...options];
  const words = phrase.split(' ');
  return options
    .flatMap((option) => {
      if (bare(option.code).startsWith(number))
        return [{ option, rank: bare(option.code) === number ? -2 : -1 }];
      const ranked = [option.name, ...(option.synonyms ?? [])].flatMap((name) => {
        const term = spelled(name).replace(/ nos$/, '');
        const matches = words.every((word) => word === 'nos' || ` ${term}`.includes(` ${word}`));
        return matches ? [{ option: { ...option, name }, rank: term.length }] : [];
      });
      return ranked.sort((a, b) => a.rank - b.rank).slice(0, 1);
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ option }) => option);
}
