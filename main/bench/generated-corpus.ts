// A corpus of the FastMPN paper's dimensions, made of invented words.
import { bisectLeft, cumsum, range } from 'd3-array';
import { seeded } from '../../models/engine/random.ts';
import { byField, FIELDS } from '../../models/text/fields.ts';
import { BLANK_IDENTITY, type Report } from '../coding/report.ts';

export const PAPER = {
  words: 202_373,
  classes: { site: 70, subsite: 324, laterality: 7, histology: 572, behavior: 4, grade: 9 },
};

/** The paper gives no length. This is the mean of TCGA's reports. */
const MEAN_WORDS = 613;
const DRAWS = 2 ** 23;

const wordFor = (rank: number): string =>
  (rank + 26 ** 2).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)]);

/** Words and codes follow Zipf's law, and each code has a word that gives it away, so there is something to learn. */
export function* generatedReports(count: number): Generator<Report> {
  const random = seeded('generated corpus');
  const words = range(PAPER.words).map(wordFor);
  const shares = cumsum(words, (_, rank) => 1 / (rank + 1));
  const draws = new Int32Array(DRAWS).map((_, index) =>
    bisectLeft(shares, ((index + 0.5) / DRAWS) * shares[shares.length - 1]),
  );
  for (let index = 0; index < count; index++) {
    const codes = byField((field) => Math.floor((PAPER.classes[field] + 1) ** random()) - 1);
    const text = FIELDS.map((field, place) => words[1000 * (place + 1) + codes[field]]);
    for (let length = 2 * MEAN_WORDS * random(); text.length < length;)
      text.push(words[draws[Math.floor(random() * DRAWS)]]);
    const labels = byField((field) => String(codes[field]));
    yield {
      id: String(index),
      text: text.join(' '),
      identity: BLANK_IDENTITY,
      identifiers: [],
      warnings: [],
      kind: 'original',
      labels,
    };
  }
}
