// The codes of a labelled corpus, brought to the model's spelling.
import { FIELDS, type Codes, type Field } from '../../../models/text/fields.ts';
import { numberOf } from '../../training/table.ts';

const TOPOGRAPHY = /^C? ?(\d\d)(?:[.,]?(\d))?$/;
const MORPHOLOGY = /^(?:M[- ]?)?([89])[, ]?(\d{3})(?: ?\/? ?(\d))?$/;
const SPELLINGS: Record<'laterality' | 'behavior' | 'grade', Record<string, RegExp>> = {
  laterality: {
    0: /^(0|NOT PAIRED)$/,
    1: /^(1|R|RIGHT)$/,
    2: /^(2|L|LEFT)$/,
    3: /^3$/,
    4: /^(4|BILATERAL)$/,
    5: /^(5|MIDLINE)$/,
    9: /^9$/,
  },
  behavior: {
    0: /^(\/?0|BENIGN)$/,
    1: /^(\/?1|UNCERTAIN)$/,
    2: /^(\/?2|IN[- ]SITU)$/,
    3: /^(\/?3|MALIGNANT)$/,
    6: /^\/?6$/,
    9: /^\/?9$/,
  },
  grade: {
    1: /^(G|GRADE )?(1|I)$/,
    2: /^(G|GRADE )?(2|II)$/,
    3: /^(G|GRADE )?(3|III)$/,
    4: /^(G|GRADE )?(4|IV)$/,
    5: /^5$/,
    6: /^6$/,
    7: /^7$/,
    8: /^8$/,
    9: /^9$/,
    L: /^(L|LOW([- ]GRADE)?)$/,
    H: /^(H|HIGH([- ]GRADE)?)$/,
  },
};

/** Spreadsheets and data frames write 3 as 3.0, and 8500 as 8.50E+03. */
const whole = (cell: string): string =>
  /^\d+([.,]0+|([.,]\d+)?E\+?\d+)?$/.test(cell) ? String(numberOf(cell)) : cell;

/** One cell can give two codes: C50.9 has a site in it, and 8500/3 a behaviour. */
function codesIn(field: Field, cell: string): [Field, string][] {
  if (field === 'site' || field === 'subsite') {
    const [, site = '', digit = ''] = TOPOGRAPHY.exec(cell) ?? [];
    if (!site || (field === 'subsite' && !digit)) return [];
    return digit
      ? [
          ['site', `C${site}`],
          ['subsite', `C${site}.${digit}`],
        ]
      : [['site', `C${site}`]];
  }
  if (field === 'histology') {
    const [, first = '', rest = '', behavior = ''] = MORPHOLOGY.exec(whole(cell)) ?? [];
    if (!first) return [];
    return behavior
      ? [
          [field, first + rest],
          ['behavior', behavior],
        ]
      : [[field, first + rest]];
  }
  const spelled = whole(cell);
  const code = Object.keys(SPELLINGS[field]).find((code) => SPELLINGS[field][code].test(spelled));
  return code ? [[field, code]] : [];
}

/** A label that is not a code, or that another contradicts, is left out, with a line in `warnings`. */
export function labelsOf(cell: (field: Field) => string, warnings: string[]): Codes {
  const labels: Partial<Record<Field, string>> = {};
  const disputed = new Set<string>();
  for (const field of FIELDS) {
    const text = cell(field).normalize('NFKC').toUpperCase();
    if (!text) continue;
    const codes = codesIn(field, text);
    if (codes.length === 0) warnings.push(`The ${field} label is not a code, so it is left out.`);
    for (const [target, code] of codes) if ((labels[target] ??= code) !== code) disputed.add(target);
  }
  if (disputed.size === 0) return labels;
  warnings.push(`The labels disagree on the ${[...disputed].join(' and ')}, so those are left out.`);
  if (disputed.has('site')) disputed.add('subsite');
  return Object.fromEntries(Object.entries(labels).filter(([field]) => !disputed.has(field)));
}
