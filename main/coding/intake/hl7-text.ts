// The text of a report, from its OBX and NTE segments.
import type { Segment } from './hl7-messages.ts';

export const ADDENDUM = '35265-8';
/** NAACCR Volume V's LOINC codes for a report's sections. Laboratories name them in many ways. */
const SECTIONS = new Map([
  ['22633-2', 'Specimen'],
  ['22634-0', 'Gross description'],
  ['22635-7', 'Microscopic description'],
  ['22636-5', 'Clinical history'],
  ['22637-3', 'Final diagnosis'],
  ['22638-1', 'Comments'],
  ['22639-9', 'Supplemental reports'],
  [ADDENDUM, 'Addendum'],
]);

const CODED = ['CE', 'CWE', 'CNE', 'CF'];
const ATTACHED = ['ED', 'RP'];
/** OBX-11, table 0085: deleted, or posted as wrong, as when it was another patient's. */
export const WITHDRAWN = ['D', 'W'];

/** A coded value reads as its text, else its alternate or original text, else its code. */
const wordsOf = (components: string[][]): string =>
  [1, 4, 8, 0].map((place) => components.at(place)?.join('&')).find(Boolean) ?? '';

function valueOf(obx: Segment): string {
  const type = obx.value(2);
  if (CODED.includes(type)) return obx.field(5).map(wordsOf).filter(Boolean).join('; ');
  const value =
    type === 'SN'
      ? obx
          .field(5)
          .map((parts) => parts.flat().join(''))
          .join('; ')
      : obx.text(5);
  return `${value} ${wordsOf(obx.field(6)[0])}`.trim();
}

/** Each section goes under its heading, and each item of a synoptic report after its question. */
export function reportText(segments: readonly Segment[], warnings: string[]): string {
  const lines: string[] = [];
  let heading = '';
  for (const segment of segments) {
    if (segment.name === 'NTE') lines.push(segment.text(3));
    if (segment.name !== 'OBX' || WITHDRAWN.includes(segment.value(11))) continue;
    const type = segment.value(2);
    if (ATTACHED.includes(type)) {
      warnings.push('An attached document is not read. If it holds the report, import it as a PDF file.');
      continue;
    }
    const value = valueOf(segment);
    if (!value) continue;
    const narrative = type === 'TX' || type === 'FT';
    if (narrative && segment.value(6))
      warnings.push('A text has a field separator that is not escaped, so some of it may be missing.');
    const section = SECTIONS.get(segment.value(3));
    const label = (section ?? (segment.value(3, 2) || segment.value(3, 5))).replace(/:$/, '');
    if (!label || label === heading) lines.push(value);
    else lines.push(section || narrative ? `\n${label}:\n${value}` : `${label}: ${value}`);
    heading = label;
  }
  return lines.join('\n');
}
