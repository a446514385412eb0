import { afterAll, expect, onTestFinished, test } from 'vitest';
import { generatedCorpus, generatedReports } from '../../../main/bench/generated-corpus.ts';
import { openSpool } from '../../../main/training/reports/spool.ts';
import { wordsOf } from '../../../models/text/tokens.ts';
import { scratch } from '../../samples.ts';

const { path } = scratch(afterAll);

test('the corpus made as word IDs is the one made as text', () => {
  const file = openSpool(path('spool'));
  onTestFinished(file.close);
  const { vocabulary, heads, exampleAt } = generatedCorpus(5, file);
  const reports = [...generatedReports(5)];
  expect(
    reports.map((_, index) => {
      const { words, labels } = exampleAt(index);
      return {
        words: Array.from(words, (id) => vocabulary[id - 1]),
        labels: Object.fromEntries(heads.map(({ name, classes }, head) => [name, classes[labels[head]]])),
      };
    }),
  ).toEqual(reports.map(({ text, labels }) => ({ words: wordsOf(text), labels })));
});
