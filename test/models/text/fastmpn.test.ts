import { range, sum } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mapValues } from '../../../models/engine/arrays.ts';
import * as tf from '../../../models/engine/tf.ts';
import { f1Scores } from '../../../models/metrics/f1.ts';
import { TABLES } from '../../../models/text/fastmpn.ts';
import { addToPair, numberPairs, pairsIn, pairTable, pairValue } from '../../../models/text/pairs.ts';
import { missesOf, thresholdFor } from '../../../models/text/review.ts';
import { spansOf, wordsOf } from '../../../models/text/tokens.ts';
import { takeCensus } from '../../../models/text/training/census.ts';
import { accumulate, applyAdam, gradientsFor } from '../../../models/text/training/gradients.ts';
import { fitTemperature } from '../../../models/text/training/settle.ts';

import { eager, gap, noise } from '../engine/oracle.ts';

const [WORDS, DIMENSIONS] = [12, 6];
const PAIRS = [
  [1, 2],
  [2, 2],
  [0, 3],
  [4, 5],
  [3, 7],
];
const HEADS = [{ classes: ['a', 'b', 'c'] }, { classes: ['d', 'e'] }];

const tablesFor = (seed) =>
  mapValues(
    {
      embeddings: [WORDS, DIMENSIONS],
      gates: [WORDS],
      edges: [2 * PAIRS.length + 2],
      heads: [5, DIMENSIONS],
      biases: [5],
    },
    (shape, name) => noise(shape, name + seed, -0.5, 0.5),
  );

/** The paper's equations over a dense matrix of edge weights between positions. */
function loss({ embeddings, gates, edges, heads, biases }, words, labels, distance, readout) {
  const edgeFrom = (a, n) => {
    const row =
      PAIRS.findIndex(
        ([low, high]) => low === Math.min(words[a], words[n]) && high === Math.max(words[a], words[n]),
      ) + 1;
    return 2 * row + Number(row > 0 && words[a] > words[n]);
  };
  const places = range(words.length).flatMap((n) => range(words.length).map((a) => [a, n]));
  const near = tf.tensor(places.map(([a, n]) => Number(a !== n && Math.abs(a - n) <= distance)));
  const lookUp = (table, rows) =>
    tf.matMul(
      tf.tensor(rows.map((row) => range(table.shape[0]).map((i) => Number(i === row)))),
      tf.reshape(table, [table.shape[0], -1]),
    );
  const e = tf.reshape(
    tf.mul(
      tf.reshape(
        lookUp(
          edges,
          places.map(([a, n]) => edgeFrom(a, n)),
        ),
        [-1],
      ),
      near,
    ),
    [words.length, -1],
  );
  const [r, eta] = [lookUp(embeddings, words), tf.sigmoid(lookUp(gates, words))];
  const summary = tf[readout](tf.add(tf.mul(tf.sub(1, eta), tf.matMul(e, r)), tf.mul(eta, r)), 0);
  const logits = tf.add(tf.sum(tf.mul(heads, summary), 1), biases);
  const terms = [tf.slice(logits, 0, 3), tf.slice(logits, 3, 2)].map((z, head) =>
    tf.sum(
      tf.mul(
        tf.logSoftmax(z),
        range(z.size).map((index) => -Number(index === labels[head])),
      ),
    ),
  );
  return tf.add(...terms);
}

test('the loss and every gradient agree with the same model in TensorFlow.js', () =>
  fc.assert(
    fc.asyncProperty(
      fc.record({
        // A repeated word could tie for a maximum, where the two sides choose differently.
        words: fc.shuffledSubarray(range(WORDS), { minLength: 1 }),
        distance: fc.integer({ min: 2, max: 10 }),
        readout: fc.constantFrom('max', 'sum'),
        labels: fc.tuple(fc.integer({ min: -1, max: 2 }), fc.nat(1)),
        seed: fc.nat(),
      }),
      async ({ words: distinct, distance, readout, labels, seed }) => {
        const words = readout === 'sum' ? [...distinct, 2, 2, distinct[0]] : distinct;
        const tables = tablesFor(seed);
        const expected = await eager((inputs) => {
          const { value, grads } = tf.valueAndGrads((...each) =>
            loss(
              Object.fromEntries(TABLES.map((name, i) => [name, each[i]])),
              words,
              labels,
              distance,
              readout,
            ),
          )(TABLES.map((name) => inputs[name]));
          return { value, ...Object.fromEntries(TABLES.map((name, i) => [name, grads[i]])) };
        }, tables);

        const network = {
          dimensions: DIMENSIONS,
          distance,
          readout,
          pairs: numberPairs(PAIRS.flat()),
          tables: mapValues(tables, ({ data }) => data),
        };
        const gradients = gradientsFor(network);
        const value = accumulate(
          network,
          HEADS,
          { words: Int32Array.from(words), labels },
          0,
          () => 1,
          gradients,
        );
        expect(value).toBeCloseTo(expected.value.data[0], 4);
        for (const name of TABLES) {
          const { rows, values, width } = gradients[name];
          const dense = new Float32Array(tables[name].data.length);
          rows.forEach((row, place) =>
            dense.set(values.subarray(place * width, (place + 1) * width), row * width),
          );
          expect(gap(dense, expected[name].data), name).toBeLessThan(3e-4);
        }
      },
    ),
    { numRuns: 60 },
  ));

test.each([1, 0.5, 0])('a step moves only the rows that it touched, at their pace of %d', (pace) => {
  const tables = mapValues(tablesFor(1), ({ data }) => data);
  const before = tables.embeddings.slice();
  const gradients = gradientsFor({ tables, dimensions: DIMENSIONS });
  gradients.embeddings.add(2, 1, 5);
  const filled = (value) => mapValues(tables, (table) => table.map(() => value));
  applyAdam(tables, { mean: filled(0), square: filled(0), paces: filled(pace) }, gradients, 0, 0.1);
  // Adam's first step is the rate, against the gradient.
  expect(
    gap(
      tables.embeddings,
      before.map((value, i) => value - (i === 2 * DIMENSIONS + 1 ? 0.1 * pace : 0)),
    ),
  ).toBeLessThan(1e-5);
  expect(gradients.embeddings.rows).toEqual([]);
});

test('a pair table counts as a Map does, whichever word comes first', () =>
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(20), fc.nat(20)), { maxLength: 300, size: 'max' }), (pairs) => {
      const [table, counts] = [pairTable(pairs.length), new Map()];
      for (const [a, b] of pairs) {
        addToPair(table, a, b, 1);
        const key = [Math.min(a, b), Math.max(a, b)].join();
        counts.set(key, (counts.get(key) ?? 0) + 1);
      }
      expect(new Map([...pairsIn(table)].map(([low, high, count]) => [[low, high].join(), count]))).toEqual(
        counts,
      );
      expect(pairValue(table, 3, 2)).toBe(counts.get('2,3') ?? 0);
    }),
  ));

test('every word has its span, and no long number is a word', () => {
  expect(wordsOf('MÜLLER, G2 ﬁbrosis; MRN 0012345')).toEqual(['muller', 'g2', 'fibrosis', 'mrn', '#4']);
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.string({ unit: 'grapheme' })), (text) => {
      expect(spansOf(text).flatMap(({ start, end }) => wordsOf(text.slice(start, end)))).toEqual(
        wordsOf(text),
      );
    }),
    { numRuns: 300 },
  );
});

test('a word needs several patients, and no name field, even if a pack had it before', () => {
  const census = takeCensus(3);
  for (const patient of [1, 2, 3]) census.count('carcinoma obrien Muller grade 2', patient);
  for (const patient of [1, 1, 1, 2]) census.count('rareword', patient);
  for (const identifier of ["O'Brien", 'MÜLLER', 'Smith', '2']) census.bar(identifier);
  expect(census.close(['old', 'smith']).vocabulary).toEqual(['2', 'carcinoma', 'grade', 'old']);
});

test('a doctor who signs every report stays out, with no field to say so', () => {
  const census = takeCensus(3);
  for (const patient of [1, 2, 3])
    census.count('tumour tumour tumour. Ottoline Vex, M.D. Told Dr Hob. Tumour', patient);
  expect(census.close([]).vocabulary).toEqual(['d', 'dr', 'm', 'told', 'tumour']);
});

test('F1 is over the classes in the truth or the proposals', () => {
  const cases = ['aa', 'ab', 'bb', 'ac'].map(([truth, proposed]) => ({ truth, proposed }));
  expect(f1Scores(cases)).toEqual({ micro: 0.5, macro: expect.closeTo((1 / 2 + 2 / 3 + 0) / 3) });
});

test('the codes above a threshold meet its target, on the data that set it', () =>
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom(0.9, 0.97, 0.99), (seed, target) => {
      const luck = noise([2000], seed, 0, 1).data;
      const outcomes = range(2000).map((i) => ({
        confidence: 1 - (i / 2400) ** 2,
        right: luck[i] < 1 - (i / 2400) ** 2,
      }));
      const kept = outcomes.filter(({ confidence }) => confidence > thresholdFor(missesOf(outcomes), target));
      expect(kept.length).toBeGreaterThan(50);
      expect(sum(kept, ({ right }) => right) / kept.length).toBeGreaterThanOrEqual(target);
    }),
    { numRuns: 3 },
  ));

test('too few validation reports send everything to review', () => {
  expect(thresholdFor(missesOf(Array(20).fill({ confidence: 0.99, right: true })), 0.97)).toBe(1);
});

test('the temperature undoes overconfidence', () => {
  // Right 3 times in 4, which a margin of ln 3 would say.
  expect(fitTemperature([0, 0, 0, 1].map((label) => ({ label, logits: [4 * Math.log(3), 0] })))).toBeCloseTo(
    4,
    0,
  );
});
