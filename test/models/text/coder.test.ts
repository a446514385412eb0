import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { readTables } from '../../../main/coding/tables.ts';
import { BUNDLED_CODING_PACK } from '../../../main/locations.ts';
import { readCodingPack } from '../../../models/packs/coding-pack.ts';
import { createCoder } from '../../../models/text/coder.ts';
import { evaluateCoding } from '../../../models/text/evaluation.ts';
import { FIELDS } from '../../../models/text/fields.ts';
import { noShared, shared } from '../../shared.ts';
import { IN_SCOPE, OUT_OF_SCOPE } from './synthetic-cases.ts';

const [{ id, manifest, network }, tables] = [await readCodingPack(BUNDLED_CODING_PACK), await readTables()];
const coder = createCoder(manifest, network, tables, 0.97);
const KIDNEY = IN_SCOPE[2][2];

test('the bundled pack is small, holds no number, and is the one that its card describes', () => {
  expect(
    sum(readdirSync(BUNDLED_CODING_PACK), (file) => statSync(join(BUNDLED_CODING_PACK, file)).size),
  ).toBeLessThan(12e6);
  expect(manifest.vocabulary.filter((word) => /\d\d/.test(word) || word === 'tcga')).toEqual([]);
  expect(readFileSync(join(BUNDLED_CODING_PACK, 'README.md'), 'utf8')).toContain(id);
});

test.each(Object.entries(OUT_OF_SCOPE).flatMap(([kind, texts]) => texts.map((text) => [kind, text])))(
  '%s goes to review: %j',
  (_, text) => {
    for (const spelling of [text, text.toUpperCase(), text.replaceAll('\n', '\r\n')]) {
      const coding = coder.code(spelling);
      expect(coding.reasons).not.toEqual([]);
      expect(FIELDS.filter((field) => !coding[field].review || coding[field].confidence > 0.5)).toEqual([]);
    }
  },
);

test.each(IN_SCOPE)(
  'a plain primary of %s is coded %s, with no doubt of its scope',
  (site, histology, text) => {
    expect(coder.code(text)).toMatchObject({
      site: { code: site },
      histology: { code: histology },
      behavior: { code: '3', review: false },
      reasons: [],
    });
  },
);

test('a long report is read to its end', () => {
  const text = `${'The specimen is received in formalin and is entirely submitted. '.repeat(3000)}\n${KIDNEY}`;
  expect(coder.code(text)).toMatchObject({
    subsite: { code: 'C64.9' },
    laterality: { code: '1' },
    histology: { code: '8310' },
  });
});

test('a named quadrant is never passed over as "breast, not otherwise specified"', () => {
  const { site, subsite } = coder.code(
    IN_SCOPE[0][2].replace('Breast, left', 'Breast, left upper outer quadrant'),
  );
  expect([site.review, subsite.review || subsite.code === 'C50.4']).toEqual([false, true]);
});

test("the corpus's code for the prostate, which today's rules exclude, never passes unseen", () => {
  const { histology } = coder.code(
    'Prostate, radical prostatectomy: Prostatic adenocarcinoma, Gleason score 4+3=7, in both lobes.',
  );
  expect(histology.review || histology.code === '8140').toBe(true);
});

test('a site with no grades in the corpus has its grade reviewed', () => {
  expect(coder.code(IN_SCOPE[0][2]).grade.review).toBe(true);
});

test("the site's own tables decide what is unlikely and what is paired", () => {
  const coding = createCoder(
    manifest,
    network,
    { ...tables, likely: () => false, paired: new Set() },
    0.97,
  ).code(KIDNEY);
  expect(coding).toMatchObject({
    reasons: [expect.stringMatching(/8310\/3 is an unlikely/)],
    histology: { review: true },
    laterality: { code: '0' },
  });
});

test('the words that drove a code are the ones a registrar would look for', () => {
  const evidence = coder.explain(KIDNEY);
  const strongest = (field) =>
    evidence[field]
      .toSorted((a, b) => b.weight - a.weight)
      .slice(0, 3)
      .map(({ start, end }) => KIDNEY.slice(start, end).toLowerCase());
  expect(strongest('laterality')).toContain('right');
  expect(strongest('histology')).toContain('clear');
  expect(strongest('grade')).toContain('3');
});

test('of a sentence that comes twice, the first is shown', () => {
  const filler = ' The specimen is received in formalin. ';
  const once = filler + KIDNEY + filler;
  const starts = Object.values(coder.explain(once + once)).flatMap((words) =>
    words.map(({ start }) => start),
  );
  const inDiagnosis = (offset) => starts.filter((start) => start >= offset && start < offset + KIDNEY.length);
  expect(inDiagnosis(filler.length)).not.toEqual([]);
  expect(inDiagnosis(once.length + filler.length)).toEqual([]);
});

describe.skipIf(noShared)('on real reports', () => {
  const results = (target) => {
    const { code } = createCoder(manifest, network, tables, target);
    return readFileSync(shared('pathology/validation.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => {
        const { text, ...labels } = JSON.parse(line, (_, value) => value ?? undefined);
        return { labels, coding: code(text) };
      });
  };

  test('the six codes agree, and a higher target sends more to review', () => {
    const usual = results(0.97);
    for (const {
      coding: { site, subsite, laterality },
    } of usual) {
      expect(subsite.code.slice(0, 3)).toBe(site.code);
      expect(laterality.code !== '0').toBe(tables.paired.has(subsite.code));
    }
    const [at97, at99] = [usual, results(0.99)].map((each) => evaluateCoding(each).fields);
    for (const field of FIELDS) expect(at97[field].autoAccuracy, field).toBeGreaterThanOrEqual(0.97);
    expect(at99.subsite.autoCoded).toBeLessThan(at97.subsite.autoCoded);
  });
});
