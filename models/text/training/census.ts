// Which words may enter a vocabulary. A pack leaves its site, so it must hold no identifier.
import { numbererOf, wordsOf } from '../tokens.ts';

export interface Census {
  /** Counts a report, and returns its words under provisional IDs. */
  count(text: string, patient: number): Int32Array;
  /** Bars every word of a name or ID field. */
  bar(identifier: string): void;
  /** The words of `inherited` and of the corpus that may stay, and each provisional ID's final one. */
  close(inherited: readonly string[]): { vocabulary: string[]; finalIds: Int32Array };
}

/** An initial, a digit, G2 or the mark of a number's length identifies nobody, and grades are written in them. */
const isHarmless = (word: string): boolean => /^(.[0-9]?|#.*)$/.test(word);

/** A doctor signs many patients' reports, often in no field but the text. A title gives the name away. */
const TITLES = new Set(['dr', 'drs', 'prof', 'mr', 'mrs', 'ms', 'miss']);
const DEGREES = new Set(['md', 'phd', 'mbbs']);

/** Where a name stands, from a word that is a title or a degree. The D of M.D. counts after its M. */
const namePlaces = (word: string): readonly number[] =>
  TITLES.has(word) ? [1, 2] : DEGREES.has(word) ? [-1, -2] : word === 'd' ? [-2, -3] : [];

export function takeCensus(patientsPerWord: number): Census {
  const ids = new Map<string, number>();
  /** For each word, the patients who have it, until there are enough. */
  const patients: number[][] = [];
  const barred = new Set<string>();
  /** For each word, its uses beside a title less its other uses. */
  const titled: number[] = [];
  const signs = new Map<number, readonly number[]>();

  const number = numbererOf((word) => {
    let id = ids.get(word);
    if (id === undefined) {
      id = patients.push([]) - 1;
      titled.push(0);
      if (namePlaces(word).length > 0) signs.set(id, namePlaces(word));
      // A copy, since a slice of the report would keep all of the report in memory.
      ids.set(structuredClone(word), id);
    }
    return id;
  });

  return {
    count(text, patient) {
      const words = number(text);
      const [m, d] = [ids.get('m'), ids.get('d')];
      for (let at = 0; at < words.length; at++) {
        const id = words[at];
        if (patients[id].length < patientsPerWord && !patients[id].includes(patient))
          patients[id].push(patient);
        titled[id]--;
        const places = signs.get(id);
        if (!places || (id === d && (at === 0 || words[at - 1] !== m))) continue;
        for (const place of places) if (at + place in words) titled[words[at + place]] += 2;
      }
      return words;
    },
    bar(identifier) {
      // O'Brien and Van der Berg are also written as one word.
      const words = wordsOf(identifier);
      for (const word of [...words, words.join('')]) if (!isHarmless(word)) barred.add(word);
    },
    close(inherited) {
      for (const [word, id] of ids) if (titled[id] >= 0 && !isHarmless(word)) barred.add(word);
      const common = [...ids]
        .filter(([, id]) => patients[id].length >= patientsPerWord)
        .map(([word]) => word);
      // Sorted, so that the order says nothing of which words came together.
      const vocabulary = [...new Set([...inherited, ...common])].filter((word) => !barred.has(word)).sort();
      const finalIds = new Int32Array(new SharedArrayBuffer(4 * ids.size));
      vocabulary.forEach((word, index) => {
        const id = ids.get(word);
        if (id !== undefined) finalIds[id] = index + 1;
      });
      return { vocabulary, finalIds };
    },
  };
}
