// Dates and sexes as laboratories and spreadsheets write them.
import { isExists } from 'date-fns/isExists';

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME = /(t|,? +)\d{1,2}:\d\d.*$/;
/** HL7 v2.5.1 section 2.A.22: YYYY[MM[DD[HH[MM[SS[.S]]]]]][+ZZZZ]. */
const COMPACT = /^(\d{4})(?:(\d\d)(?:(\d\d)(?:t?(?:\d\d){1,3}(?:\.\d+)?z?)?(?:[+-]\d{4})?)?)?$/;

/** Each year, month and day that the text could mean. A year of two digits could be in either century. */
function readingsOf(text: string): string[][] {
  const date = text.normalize('NFKC').toLowerCase().replace(WEEKDAY, '').replace(TIME, '');
  const compact = COMPACT.exec(date);
  if (compact) return [compact.slice(1).filter(Boolean)];

  const parts: string[] = date.replace(/(?<=\d)(st|nd|rd|th)\b/, '').match(/\d+|\p{L}+/gu) ?? [];
  const year = [parts.at(0), parts.at(-1)].find((part) => /^\d{4}$/.test(part ?? ''));
  if (!year || parts.length > 3) return [];
  const rest = parts.toSpliced(parts.indexOf(year), 1);
  const word = rest.find((part) => /^\D{3}/.test(part));
  if (word) {
    const month = MONTHS.findIndex((name) => name.startsWith(word)) + 1;
    return [[year, String(month), ...rest.filter((part) => part !== word)]];
  }
  return (year === parts[0] ? [rest] : [rest, rest.toReversed()]).map((order) => [year, ...order]);
}

const exists = ([year, month = '1', day = '1']: readonly string[]): boolean =>
  Number(year) >= 1850 && Number(year) < 2200 && isExists(Number(year), Number(month) - 1, Number(day));

/** YYYY-MM-DD, YYYY-MM or YYYY. Anything but one clear date gives '', and a line in `warnings`. */
export function dateOf(text: string, what: string, warnings: string[]): string {
  if (!text) return '';
  const dates = new Set(
    readingsOf(text)
      .filter(exists)
      .map((parts) => parts.map((part) => String(Number(part)).padStart(2, '0')).join('-')),
  );
  if (dates.size === 1) return [...dates][0];
  const cause =
    dates.size > 1 ? 'is ambiguous (day or month could come first)' : 'is not a date with a four-digit year';
  warnings.push(`The ${what} ${cause}, so it is left blank. Write it as YYYY-MM-DD.`);
  return '';
}

export const sexOf = (text: string): string =>
  /^(m|male|f|female)$/i.test(text) ? text[0].toUpperCase() : '';
