// A letter and a digit, as in G2, are one word.
const TOKEN = /[a-zA-Z][0-9](?![0-9])|[\p{L}\p{M}]+|[0-9]+/gu;
const TOKEN_HERE = new RegExp(TOKEN.source, 'uy');
const NINE = '9'.charCodeAt(0);

/** The ID of every word that the vocabulary lacks. */
export const UNKNOWN = 0;

/** Without accents or ligatures, so that MÜLLER in a name field bars Muller in a text. */
const plain = (token: string): string =>
  token.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase() || token;

/** Longer numbers are dates, record numbers and sizes. Only their length is kept. */
const withoutNumber = (token: string): string =>
  token.length > 1 && token.charCodeAt(0) <= NINE ? `#${Math.min(token.length, 4)}` : token;

const wordOf = (token: string): string => withoutNumber(plain(token));

/** Runs of letters, in lower case, and runs of digits. */
export const wordsOf = (text: string): string[] => text.match(TOKEN)?.map(wordOf) ?? [];

/** Where each of `wordsOf(text)` stands in it. */
export const spansOf = (text: string): { start: number; end: number }[] =>
  Array.from(text.matchAll(TOKEN), ({ index, 0: token }) => ({ start: index, end: index + token.length }));

/** Each ASCII character as a digit of base 37: 0 between words, then the ten figures, then the letters. */
const BASE = 37;
const DIGITS = new Uint8Array(128).map((_, code) => parseInt(String.fromCharCode(code), BASE - 1) + 1);
const FIRST_LETTER = 11;
const NOT_ASCII = BASE;
const CACHE_BITS = 16;

function digitAt(text: string, at: number): number {
  const code = at < text.length ? text.charCodeAt(at) : 0;
  return code < DIGITS.length ? DIGITS[code] : NOT_ASCII;
}

const isFigure = (digit: number): boolean => digit > 0 && digit < FIRST_LETTER;

/**
 * Gives `wordsOf(text).map(idOf)` more quickly. It makes no string for a short ASCII word that it has met
 * before, but reads it as an exact number, under which its ID is cached.
 */
export function numbererOf(idOf: (word: string) => number): (text: string) => Int32Array {
  const [keys, cached] = [new Float64Array(2 ** CACHE_BITS), new Int32Array(2 ** CACHE_BITS)];
  return (text) => {
    const ids: number[] = [];
    for (let start = 0, end = 0; start < text.length; start = end) {
      let key = digitAt(text, end++);
      if (key === 0) continue;
      let next = digitAt(text, end);
      if (isFigure(key)) for (; isFigure(next); next = digitAt(text, ++end)) key = key * BASE + next;
      else if (key !== NOT_ASCII && isFigure(next) && !isFigure(digitAt(text, end + 1))) {
        key = key * BASE + next;
        end++;
      } else {
        const ascii = key !== NOT_ASCII;
        for (; ascii && next >= FIRST_LETTER && next < BASE; next = digitAt(text, ++end))
          key = key * BASE + next;
        if (!ascii || next === NOT_ASCII) {
          TOKEN_HERE.lastIndex = start;
          const token = TOKEN_HERE.exec(text)?.[0];
          if (token) ids.push(idOf(wordOf(token)));
          end = start + (token ?? String.fromCodePoint(text.codePointAt(start) ?? 0)).length;
          continue;
        }
      }
      const slot = Math.imul(key | 0, 0x9e3779b1) >>> (32 - CACHE_BITS);
      if (keys[slot] !== key || key > Number.MAX_SAFE_INTEGER) {
        keys[slot] = key;
        cached[slot] = idOf(withoutNumber(text.slice(start, end).toLowerCase()));
      }
      ids.push(cached[slot]);
    }
    return new Int32Array(ids);
  };
}

/** `vocabulary` lists the words from ID 1 on. */
export function encoderOf(vocabulary: readonly string[]): (text: string) => Int32Array {
  const ids = new Map(vocabulary.map((word, index) => [word, index + 1]));
  return numbererOf((word) => ids.get(word) ?? UNKNOWN);
}
