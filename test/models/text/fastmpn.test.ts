import { range, sum } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mapValues } from '../../../models/engine/arrays.ts';
import * as tf from '../../../models/engine/tf.ts';
import { f1Scores } from '../../../models/metrics/f1.ts';
import { TABLES } from '../../../models/text/fastmpn.ts';
import { headRows } from '../../../models/text/heads.ts';
import {
  addToPair,
  numberPairs,
  pairsIn,
  pairTable,
  pairValue,
  pairValues,
} from '../../../models/text/pairs.ts';
import { missesOf, thresholdFor } from '../../../models/text/review.ts';
import { numbererOf, spansOf, wordsOf } from '../../../models/text/tokens.ts';
import { applyAdam } from '../../../models/text/training/adam.ts';
import { takeCensus } from '../../../models/text/training/census.ts';
import { accumulate, gradientsFor } from '../../../models/text/training/gradients.ts';
import { fitTemperature } from '../../../models/text/training/settle.ts';

import { eager, gap, noise } from '../engine/oracle.ts';

const [WORDS, DIMENSIONS] = [12, 6];
const DROPOUT = 0.25;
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
function loss({ embeddings, gates, edges, heads, biases }, { words, labels, kept }, distance, readout) {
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
  const mask = kept.map((stays) => stays / (1 - DROPOUT));
  const logits = tf.add(tf.sum(tf.mul(heads, tf.mul(summary, mask)), 1), biases);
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

const example = fc.record({
  // A repeated word could tie for a maximum, where the two sides choose differently.
  words: fc.shuffledSubarray(range(WORDS), { minLength: 1 }),
  labels: fc.tuple(fc.integer({ min: -1, max: 2 }), fc.nat(1)),
  kept: fc.array(fc.boolean(), { minLength: DIMENSIONS, maxLength: DIMENSIONS }),
});

const networkOf = (tables, distance, readout) => ({
  dimensions: DIMENSIONS,
  distance,
  readout,
  pairs: numberPairs(PAIRS.flat()),
  tables: mapValues(tables, ({ data }) => data),
});

function drained(gradient, { length }) {
  const dense = new Float32Array(length);
  const { width } = gradient;
  gradient.drain((row, { values, at, scale }) =>
    dense.set(
      values.slice(at, at + width).map((value) => scale * value),
      row * width,
    ),
  );
  return dense;
}

test("a batch's loss and every gradient agree with the same model in TensorFlow.js", () =>
  fc.assert(
    fc.asyncProperty(
      fc.record({
        examples: fc.array(example, { minLength: 1, maxLength: 11, size: 'max' }),
        distance: fc.oneof(fc.constant(2), fc.integer({ min: 3, max: 10 })),
        readout: fc.constantFrom('max', 'sum'),
        seed: fc.nat(),
      }),
      async ({ examples, distance, readout, seed }) => {
        const batch = examples.map(({ words, ...rest }) => ({
          ...rest,
          words: readout === 'sum' ? [...words, 2, 2, words[0]] : words,
        }));
        const tables = tablesFor(seed);
        const expected = await eager((inputs) => {
          const { value, grads } = tf.valueAndGrads((...each) => {
            const named = Object.fromEntries(TABLES.map((name, i) => [name, each[i]]));
            return batch.map((one) => loss(named, one, distance, readout)).reduce((a, b) => tf.add(a, b));
          })(TABLES.map((name) => inputs[name]));
          return { value, ...Object.fromEntries(TABLES.map((name, i) => [name, grads[i]])) };
        }, tables);

        const network = networkOf(tables, distance, readout);
        const gradients = gradientsFor(network);
        // The second time, in the other order, must find nothing left of the first.
        for (const order of [batch, batch.toReversed()]) {
          const value = sum(order, ({ words, labels, kept }) => {
            const draws = kept.map(Number);
            const one = { words: Int32Array.from(words), labels };
            return accumulate(network, headRows(HEADS), one, DROPOUT, () => draws.shift(), gradients);
          });
          expect(value).toBeCloseTo(expected.value.data[0], 3);
          for (const name of TABLES)
            expect(gap(drained(gradients[name], tables[name].data), expected[name].data), name).toBeLessThan(
              3e-4,
            );
        }
      },
    ),
    { numRuns: 40 },
  ));

test.each(['max', 'sum'])(
  'under the %s readout, a report with no words trains only the biases',
  (readout) => {
    const network = networkOf(tablesFor(1), 2, readout);
    const gradients = gradientsFor(network);
    accumulate(network, headRows(HEADS), { words: new Int32Array(), labels: [0, 1] }, 0, () => 1, gradients);
    const moved = (name) => drained(gradients[name], network.tables[name]).some((value) => value !== 0);
    expect(TABLES.filter(moved)).toEqual(['biases']);
  },
);

test.each([1, 0.5, 0])('a step moves only the rows that it touched, at their pace of %d', (pace) => {
  const tables = mapValues(tablesFor(1), ({ data }) => data);
  const before = tables.embeddings.slice();
  const gradients = gradientsFor({ tables, dimensions: DIMENSIONS, readout: 'max' });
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
      expect([...pairValues(table, Int32Array.of(0, 5, 0, 1), 2)]).toEqual(
        ['0,0', '1,5'].map((key) => counts.get(key) ?? 0),
      );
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

test('numbering words straight from the text agrees with listing them first', () => {
  const pieces = [
    ...'abGZ0129 .#{@éﬁ\u0301İK°𝐀😀\ud835',
    'carcinoma',
    'adenocarcinoma',
    'adenocarcinomb',
    'z'.repeat(250),
  ];
  const words = [];
  const number = numbererOf((word) => words.push(word) - 1);
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30, size: 'max' }), (text) => {
      expect(Array.from(number(text), (id) => words[id])).toEqual(wordsOf(text));
    }),
    { numRuns: 2000 },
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

test('the wrong code that sets a threshold stays under it, however it is rounded', () => {
  const outcomes = range(120).map((i) => ({ confidence: 1 - i / 500, right: i < 100 }));
  const threshold = thresholdFor(missesOf(outcomes), 0.97);
  const nearest = outcomes.find(({ confidence }) => confidence <= threshold);
  expect([nearest.right, nearest.confidence + 2e-7 < threshold]).toEqual([false, true]);
});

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
