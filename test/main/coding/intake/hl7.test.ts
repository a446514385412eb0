import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { noShared, shared } from '../../../shared.ts';
import { escaped, MSH, obr, obx, outcomes, PID, read, segment } from './files.ts';

const message = (...segments) => read('a.hl7', [MSH, ...segments].join('\r'));
const textOf = async (...results) => (await message(PID, obr(), ...results))[0].text;
const ADDENDUM = { 3: '35265-8^Path report.addendum^LN' };

describe('an HL7 file', () => {
  const texts = fc
    .array(fc.constantFrom(...'|^~\\&\n é', 'F', '.br', 'MSH|', 'X41'))
    .map((parts) => `A${parts.join('')}z`);
  const styles = fc.record({
    end: fc.constantFrom('\r', '\n', '\r\n', '<CR>\n', '<CR>', '\n\n'),
    delimiters: fc.constantFrom('|^~\\&', '#*!?$'),
    framed: fc.boolean(),
    batch: fc.boolean(),
  });

  test('gives the same texts whatever its line ends, delimiters, framing and batch headers', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(texts, { minLength: 1 }),
        styles,
        async (texts, { end, delimiters, framed, batch }) => {
          const own = (text) =>
            text.replace(/[|^~\\&]/g, (character) => delimiters['|^~\\&'.indexOf(character)]);
          const messages = texts.map((text, i) => [MSH, PID, obr(`S${i}`), obx(escaped(text))]);
          const blocks = batch
            ? [['FHS|^~\\&', 'BHS|^~\\&'], ...messages, [`BTS|${texts.length}`, 'FTS|1']]
            : messages;
          const content = blocks
            .map((block) => block.join(end) + end)
            .map((block) => (framed ? `\v${block}\x1c\r` : block));
          const reports = await read('inbox', own(content.join('')));
          expect(reports.map(({ id, text }) => [id, text])).toEqual(
            texts.map((text, i) => [`S${i}`, own(text)]),
          );
        },
      ),
      { numRuns: 300 },
    ));

  test.each([
    [[MSH.replace('ORU^R01', 'ADT^A01'), PID], /line 5.*not ORU/],
    [[MSH, PID], /empty/],
    [[MSH, PID, obr(), obx('""', { 3: '22637-3' })], /empty/],
    [[MSH, PID, obr('S', { 25: 'X' }), obx('b')], /cancelled/],
    [[MSH, PID, obr(), obx('b', { 11: 'W' })], /withdrew/],
    [[MSH, PID, obr(), obx('^AP^PDF^Base64^JVBERi0=', { 2: 'ED' })], /attached document/],
    [['MSH|', PID, obr(), obx('b')], /Line 5.*delimiters/],
    [['BTS|2'], /should have 2 messages, but has 1/],
  ])('loses only its bad message (%#)', async (bad, reason) => {
    const content = [MSH, PID, obr(), obx('a'), ...bad, MSH, PID, obr(), obx('c')].join('\r');
    expect(await outcomes('a.hl7', content)).toEqual(['a', expect.stringMatching(reason), 'c']);
  });

  test.skipIf(noShared)("gives NAACCR's examples", async () => {
    const reports = await read('a.hl7', readFileSync(shared('pathology/hl7/naaccr-volume-v-examples.hl7')));
    expect(reports.map(({ id, warnings }) => [id, ...warnings].join())).toEqual([
      '06-123456-MH',
      ...Array(4).fill('97 810430'),
    ]);
    for (const { text } of reports.slice(1))
      expect(text).toContain('Final diagnosis:\n1. Infiltrating duct carcinoma, left breast.');
    expect(reports.map(({ text }) => text).join()).not.toMatch(/<CR>|\\|McMuffin/);
  });
});

describe('a message', () => {
  test('gives its patient, and the names and IDs of everyone in it', async () => {
    const doctors = { 16: '77^Thistlewood^Ida^^^Dr', 32: '88&Marrowby&Tom&&&Dr' };
    const [report] = await message(
      PID,
      segment('ORC', { 21: 'Vale Hospital^^1' }),
      obr('S24-1', doctors),
      obx('a'),
    );
    expect(report.identity).toEqual({
      familyName: 'Quillfeather',
      givenName: 'Ada',
      birthDate: '1960-02-29',
      sex: 'F',
      recordNumber: '0042',
      facility: 'Vale Hospital',
      reportNumber: 'S24-1',
      collectedOn: '2024-03-01',
      reportedOn: '2024-03-04',
    });
    expect(report.identifiers.join(' ')).toBe(
      '999001111 0042 Quillfeather Ada Bree S24-1 77 Thistlewood Ida 88 Marrowby Tom',
    );
  });

  test.each([
    ['999001111^^^^SS', '', 'Hill Lab'],
    ['7', '7', 'Hill Lab'],
    ['8^^^^PI~7^^^VALE&1.2&ISO^MR', '7', 'VALE'],
  ])('takes from the IDs %s the record number %j at %s', async (ids, recordNumber, facility) => {
    expect((await message(`PID|1||${ids}`, obr(), obx('a')))[0].identity).toMatchObject({
      recordNumber,
      facility,
    });
  });

  test('has one report for each patient and report number', async () => {
    const reports = await message(
      PID,
      obr('S1'),
      obx('a'),
      obr('S2'),
      obx('b'),
      obr('S1'),
      obx('c'),
      'PID|2||7',
      obr('S1'),
      obx('d'),
    );
    expect(reports.map(({ id, identity, text }) => [id, identity.recordNumber, text])).toEqual([
      ['S1', '0042', 'a\nc'],
      ['S2', '0042', 'b'],
      ['S1', '7', 'd'],
    ]);
  });

  test.each([
    ['original', [obr(), obx('a')]],
    ['correction', [obr('S', { 25: 'C' }), obx('a')]],
    ['correction', [obr(), obx('a'), obx('b', { 11: 'C' })]],
    ['correction', [obr('S', { 25: 'C' }), obx('a'), obx('b', ADDENDUM)]],
    ['addendum', [obr('S', { 25: 'C' }), obx('b', ADDENDUM)]],
    ['addendum', [obr(), obx('a'), obx('b', ADDENDUM)]],
    ['addendum', [obr('S', { 4: '1^Addendum report^L' }), obx('b')]],
  ])('is of the kind %s (%#)', async (kind, segments) => {
    expect(await message(PID, ...segments)).toMatchObject([{ kind }]);
  });

  test.each([
    [
      'sections',
      [obx('a', { 3: '22636-5^Hx' }), obx('b', { 3: '22637-3' }), obx('c', { 3: '22637-3' })],
      'Clinical history:\na\n\nFinal diagnosis:\nb\nc',
    ],
    ['escapes', [obx('\\H\\5 \\XC2B5\\m\\N\\\\X0D0A\\b\\.sp 2\\c~d')], '5 µm\nb\nc\nd'],
    ['what was not escaped', [obx('H&E, 10^3, ER\\PR\\HER2')], 'H&E, 10^3, ER\\PR\\HER2'],
    ['line breaks', [obx('a\nDNA\nb'), obx('c')], 'a\nDNA\nb\nc'],
    ['continuations and notes', ['OBX|1|TX|||carci', 'ADD|noma||||||F', 'NTE|1||b'], 'carcinoma\nb'],
    ['no deleted result', [obx('a', { 11: 'D' }), obx('b')], 'b'],
    [
      'synoptic items',
      [
        obx('1^Left^CAPECC~2^^L^^Upper', { 2: 'CWE', 3: '9^Laterality:^CAPECC' }),
        obx('>^2.5', { 2: 'SN', 3: '8^Size', 6: 'cm^^UCUM' }),
        obx('8500/3^^ICDO3', { 2: 'CE', 3: '7^Histology' }),
      ],
      'Laterality: Left; Upper\nSize: >2.5 cm\nHistology: 8500/3',
    ],
  ])('has in its text %s', async (_, results, text) => {
    expect(await textOf(...results)).toBe(text);
  });

  test.each([
    [[PID, obr(), obx('a'), 'stray words'], /Line 5 is not an HL7 segment/],
    [[PID, obr('S', { 25: 'P' }), obx('a')], /preliminary/],
    [[PID, obr(), obx('a|b')], /not escaped/],
    [[PID.replace('19600229', '19610229'), obr(), obx('a')], /date of birth/],
  ])('is read with a warning (%#)', async (segments, warning) => {
    expect(await message(...segments)).toMatchObject([
      { text: expect.stringMatching(/^a/), warnings: [expect.stringMatching(warning)] },
    ]);
  });
});
