// A letter and a digit, as in G2, are one word.
const TOKEN = /[a-zA-Z][0-9](?![0-9])|[\p{L}\p{M}]+|[0-9]+/gu;
const ASCII_TOKEN = /[a-z][0-9](?![0-9])|[a-z]+|[0-9]+/g;
const NINE = '9'.charCodeAt(0);

/** The ID of every word that the vocabulary lacks. */
export const UNKNOWN = 0;

/** Without accents or ligatures, so that MÜLLER in a name field bars Muller in a text. */
const plain = (token: string): string =>
  token.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase() || token;

/** Longer numbers are dates, record numbers and sizes. Only their length is kept. */
const withoutNumber = (token: string): string =>
  token.length > 1 && token.charCodeAt(0) <= NINE ? `#${Math.min(token.length, 4)}` : token;

/** Runs of letters, in lower case, and runs of digits. */
export function wordsOf(text: string): string[] {
  const ascii = Buffer.byteLength(text) === text.length;
  const tokens = ascii ? text.toLowerCase().match(ASCII_TOKEN) : text.match(TOKEN)?.map(plain);
  return tokens?.map(withoutNumber) ?? [];
}

/** Where each of `wordsOf(text)` stands in it. */
export const spansOf = (text: string): { start: number; end: number }[] =>
  Array.from(text.matchAll(TOKEN), ({ index, 0: token }) => ({ start: index, end: index + token.length }));

/** `vocabulary` lists the words from ID 1 on. */
export function encoderOf(vocabulary: readonly string[]): (text: string) => Int32Array {
  const ids = new Map(vocabulary.map((word, index) => [word, index + 1]));
  return (text) => new Int32Array(wordsOf(text).map((word) => ids.get(word) ?? UNKNOWN));
}
