import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readTables } from '../../../main/coding/tables.ts';
import { FIELDS } from '../../../models/text/fields.ts';
import { scratch } from '../../samples.ts';
import { noShared, shared } from '../../shared.ts';

const tables = await readTables();
const codes = (named) => named.map(({ code }) => code).join('');

function replacing(name, content) {
  const { folder, write } = scratch(onTestFinished);
  write(name, content);
  return readTables(folder);
}

describe('the bundled tables', () => {
  test('name the codes of each field', () => {
    const { site, subsite, laterality, histology, behavior, grade } = tables.names;
    expect([site.get('C50'), subsite.get('C34.1'), histology.get('8140'), behavior.get('2')]).toEqual([
      'Breast',
      'Upper lobe, lung',
      'Adenocarcinoma, NOS',
      'In Situ',
    ]);
    expect([...laterality.keys(), ' ', ...grade.keys()].join('')).toBe('0123459 123456789LH');
    expect(tables.morphologyTerms.get('8000/0').slice(0, 2)).toEqual(['Neoplasm, benign', 'Tumor, benign']);
  });

  test('know the paired sites and the likely morphologies', () => {
    expect(['C50.9', 'C61.9'].map((code) => tables.paired.has(code))).toEqual([true, false]);
    expect(['C50.4', 'C50.7', 'C71.9', 'C50'].filter((code) => tables.likely(code, '8500/3'))).toEqual([
      'C50.4',
    ]);
  });

  test('give the 2018 grades of a site and histology', () => {
    expect(codes(tables.grades2018('C50.9', '8500').pathological)).toBe('123LMHABCD9');
    expect(codes(tables.grades2018('C42.1', '9823').clinical)).toBe('8');
    expect(codes(tables.grades2018('', '').clinical)).toBe('9');
  });

  test('give the grades of every schema that could apply, and say which is whose', () => {
    const { clinical } = tables.grades2018('C10.9', '8070');
    expect(codes(clinical)).toBe('1234ABCD9');
    expect(clinical[0].name).toMatch(/HPV-Independent/);
  });
});

describe('a table of a site', () => {
  test('replaces the bundled one of its name, and no other', async () => {
    const own = await replacing(
      'Likely.CSV',
      '\uFEFFOurs, 2027\r\nSUBSITES;MORPHOLOGIES\r\nC71.0-C71.9;8500/3\r\n',
    );
    expect([own.likely('C71.9', '8500/3'), own.likely('C50.9', '8500/3')]).toEqual([true, false]);
    expect(own.names).toEqual(tables.names);
  });

  test.each([
    ['sites.csv', 'Code,Name\nC50,Breast\n50,Lung', /sites\.csv: Row 3.*"50", not a site/],
    ['subsites.csv', 'Code,Name\nC50.9,Breast', /subsites\.csv.*no "Paired" column/],
    ['subsites.csv', 'Code,Name,Paired\nC99.9,Nowhere,no', /subsites\.csv: Row 2.*site of C99\.9/],
    ['likely.csv', 'Subsites,Morphologies\nC50.9,8500', /likely\.csv: Row 2.*8500\/3/],
    ['likely.csv', 'Subsites,Morphologies', /likely\.csv.*no rows/],
    ['digits.csv', 'Field,Code,Name\ngrade,1,Low', /digits\.csv.*no laterality/],
    [
      'grade-schemas.csv',
      'Schema,Subsites,Histologies,Clinical,Pathological\nA,C50.9,8500,1,x',
      /Row 2.*no scale "x"/,
    ],
    ['site.csv', '', /site\.csv.*one of sites\.csv/],
  ])('is refused with its name and row: %s, %j', (name, content, message) =>
    expect(replacing(name, content)).rejects.toThrow(message),
  );

  test('is not passed over when its folder is missing', () =>
    expect(readTables(scratch(onTestFinished).path('absent'))).rejects.toThrow(/folder of code tables/));
});

describe.skipIf(noShared)('against their sources', () => {
  const textOf = (name) => readFileSync(shared(`pathology/${name}`), 'utf8').trim();

  test('the tables name every label of the training corpus', () => {
    const reports = textOf('train.jsonl')
      .split('\n')
      .map((line) => JSON.parse(line));
    for (const field of FIELDS)
      expect(
        reports.map((report) => report[field]).filter((code) => code && !tables.names[field].has(code)),
      ).toEqual([]);
  });

  test("every pair of SEER's validation list is likely", () => {
    const { data } = Papa.parse(textOf('reference/site-histology.csv'), { header: true });
    const unlikely = data.filter(({ sites, morphology }) =>
      sites.split(/[,-]/).some((site) => !tables.likely(site.replace(/\d$/, '.$&'), morphology)),
    );
    expect([data.length > 12_000, unlikely]).toEqual([true, []]);
  });
});
