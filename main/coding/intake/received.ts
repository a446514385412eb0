// The checks that every report passes, whatever its format.
import { BLANK_IDENTITY, MAX_REPORT_CHARACTERS, type Report, type Unread } from '../report.ts';
import { withLineFeeds } from './text.ts';

export const TOO_LONG = `The report is longer than the limit of ${MAX_REPORT_CHARACTERS.toLocaleString('en')} characters.`;

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** `where` is its place in a file of several, such as "Row 4". */
export const unread = (id: string, reason: string, where?: string): Unread => ({
  id,
  reason: where ? `${where}: ${reason}` : reason,
});

export function receive(
  { id, text, identity, identifiers, kind, labels, warnings }: Pick<Report, 'id' | 'text'> & Partial<Report>,
  where?: string,
): Report | Unread {
  if (text.length > MAX_REPORT_CHARACTERS) return unread(id, TOO_LONG, where);
  if (!hasWords(text)) return unread(id, 'The report is empty: it has no text.', where);
  return {
    id,
    // So that a resend by another route has the same text.
    text: withLineFeeds(text).replaceAll('\u00A0', ' ').replaceAll('\0', '').trim(),
    identity: identity ?? BLANK_IDENTITY,
    identifiers: [...new Set(identifiers)].filter(Boolean),
    kind: kind ?? 'original',
    labels: labels ?? {},
    warnings: warnings?.map((warning) => (where ? `${where}: ${warning}` : warning)) ?? [],
  };
}
