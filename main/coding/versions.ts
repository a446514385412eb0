// When two arrivals are one report, and what its versions say together.
import { isDeepStrictEqual } from 'node:util';
import { sha256 } from '../../models/packs/folder.ts';
import { BLANK_IDENTITY, type Identity, type Report } from './report.ts';

type Sent = Pick<Report, 'kind' | 'text' | 'identity'>;

const ITEMS = Object.keys(BLANK_IDENTITY) as (keyof Identity)[];

/** Interfaces wrap lines anew, so spacing is no difference. A lone space, the usual case, is left as it is. */
const squeezed = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
const folded = (text: string): string => squeezed(text).toUpperCase();

/** Versions of one report have one key. A number with no patient could be anyone's, so the text must agree too. */
export function matchKey({ identity, text }: Sent): string {
  const { facility, reportNumber, recordNumber, familyName } = identity;
  const parts =
    reportNumber && (recordNumber || familyName)
      ? [facility, reportNumber].map(folded)
      : [...ITEMS.map((item) => folded(identity[item])), squeezed(text)];
  return sha256(Buffer.from(JSON.stringify(parts)));
}

/** Nothing that both give may differ, and they must share a record number or a name, unless neither has one. */
export function samePatient(a: Identity, b: Identity): boolean {
  const shared = (['recordNumber', 'familyName', 'givenName', 'birthDate'] as const).filter(
    (item) => a[item] && b[item],
  );
  const naming = ['recordNumber', 'familyName'] as const;
  return (
    shared.every((item) => folded(a[item]) === folded(b[item])) &&
    (naming.some((item) => shared.includes(item)) || naming.every((item) => !a[item] && !b[item]))
  );
}

/** A correction may change only a date, or go back to the first text: neither is a resend. */
export const isResend = (sent: Sent, versions: readonly Sent[]): boolean =>
  versions.some(
    (version) =>
      squeezed(version.text) === squeezed(sent.text) &&
      (sent.kind !== 'correction' ||
        (isDeepStrictEqual(version.identity, sent.identity) &&
          (version.kind === 'correction' || version === versions.at(-1)))),
  );

/** Messages can overtake one another, so their own dates order them. On one day, a correction comes last. */
function asWritten<Version extends Sent>(versions: readonly Version[]): readonly Version[] {
  if (versions.some(({ identity }) => identity.reportedOn.length < 10)) return versions;
  const place = ({ identity, kind }: Sent): string => `${identity.reportedOn} ${kind === 'original' ? 0 : 1}`;
  return versions.toSorted((a, b) => place(a).localeCompare(place(b)));
}

/** The last full text and every addendum. */
export function currentParts<Version extends Sent>(versions: readonly Version[]): Version[] {
  const ordered = asWritten(versions);
  const body = ordered.findLast(({ kind }) => kind !== 'addendum');
  return [...(body ? [body] : []), ...ordered.filter(({ kind }) => kind === 'addendum')];
}

/** The current parts, less any that another repeats. */
export function currentText(versions: readonly Sent[]): string {
  const parts = currentParts(versions);
  if (parts.length === 1) return parts[0].text;
  const texts = parts.map(({ text }) => squeezed(text));
  return parts
    .filter((_, i) => !texts.some((text, j) => (text === texts[i] ? j < i : text.includes(texts[i]))))
    .map(({ text }) => text)
    .join('\n\n');
}

const identityOf = (value: (item: keyof Identity) => string): Identity =>
  ITEMS.reduce((identity, item) => ({ ...identity, [item]: value(item) }), BLANK_IDENTITY);

/** Each item as it was last given. */
export const sentIdentity = (versions: readonly Sent[]): Identity =>
  identityOf((item) => asWritten(versions).findLast(({ identity }) => identity[item])?.identity[item] ?? '');

/** What a registrar typed, except where the laboratory has changed that item since. */
export function decidedIdentity(
  typed: Identity,
  decidedVersion: number,
  versions: readonly Sent[],
): Identity {
  const [then, now] = [versions.slice(0, decidedVersion), versions].map(sentIdentity);
  return identityOf((item) => (then[item] === now[item] ? typed[item] : now[item]));
}
