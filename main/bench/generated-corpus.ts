// A corpus of the FastMPN paper's dimensions, made of invented words.
import { bisectLeft, cumsum, range } from 'd3-array';
import { seeded } from '../../models/engine/random.ts';
import { byField, FIELDS } from '../../models/text/fields.ts';
import { BLANK_IDENTITY, type Report } from '../coding/report.ts';
import type { openSpool, SpooledCorpus } from '../training/reports/spool.ts';

const PAPER = {
  words: 202_373,
  classes: { site: 70, subsite: 324, laterality: 7, histology: 572, behavior: 4, grade: 9 },
};

/** The paper gives no length. This is the mean of TCGA's reports. */
const MEAN_WORDS = 613;
const DRAWS = 2 ** 23;

const wordFor = (rank: number): string =>
  (rank + 26 ** 2).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)]);

const vocabulary = (): string[] => range(PAPER.words).map(wordFor);

/** Words and codes follow Zipf's law, and each code has a word that gives it away, so there is something to learn. */
function* generated(count: number): Generator<{ ranks: Int32Array; codes: number[] }> {
  const random = seeded('generated corpus');
  const shares = cumsum(range(PAPER.words), (rank) => 1 / (rank + 1));
  const draws = new Int32Array(DRAWS);
  shares.forEach((_, rank) => {
    const [from, to] = [rank - 1, rank].map((at) => (at < 0 ? 0 : shares[at] / shares[PAPER.words - 1]));
    draws.fill(rank, Math.round(from * DRAWS), Math.round(to * DRAWS));
  });
  for (let index = 0; index < count; index++) {
    const codes = FIELDS.map((field) => Math.floor((PAPER.classes[field] + 1) ** random()) - 1);
    const ranks = new Int32Array(Math.max(Math.ceil(2 * MEAN_WORDS * random()), codes.length));
    for (let at = 0; at < ranks.length; at++) ranks[at] = random() * DRAWS;
    // In a loop of their own, the look-ups wait for memory together.
    for (let at = 0; at < ranks.length; at++) ranks[at] = draws[ranks[at]];
    ranks.set(codes.map((code, place) => 1000 * (place + 1) + code));
    yield { ranks, codes };
  }
}

export function* generatedReports(count: number): Generator<Report> {
  const words = vocabulary();
  let id = 0;
  for (const { ranks, codes } of generated(count))
    yield {
      id: String(id++),
      text: Array.from(ranks, (rank) => words[rank]).join(' '),
      identity: BLANK_IDENTITY,
      identifiers: [],
      warnings: [],
      kind: 'original',
      labels: byField((field) => String(codes[FIELDS.indexOf(field)])),
    };
}

/** The same reports, as they would be once they were read. */
export function generatedCorpus(count: number, file: ReturnType<typeof openSpool>): SpooledCorpus {
  const labels: number[] = [];
  for (const { ranks, codes } of generated(count)) {
    file.append(ranks);
    labels.push(...codes);
  }
  const words = vocabulary();
  const sorted = words.toSorted();
  return {
    ...file.finish(
      Int32Array.from(words, (word) => bisectLeft(sorted, word) + 1),
      Int32Array.from(labels),
    ),
    vocabulary: sorted,
    heads: FIELDS.map((name) => ({ name, classes: range(PAPER.classes[name]).map(String) })),
  };
}
