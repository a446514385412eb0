import { createReadStream, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BLANK_IDENTITY } from '../../../../main/coding/report.ts';
import { FIELDS } from '../../../../models/text/fields.ts';
import { noShared, shared } from '../../../shared.ts';
import { collect, outcomes, read } from './files.ts';

const readOne = async (fields) => (await read('a.jsonl', JSON.stringify({ text: 'a', ...fields })))[0];

const texts = fc
  .array(fc.constantFrom(...'",;\t|\n é😀\\', 'tumour', 'id', 'text'))
  .map((parts) => `A${parts.join('')}z`);
const styles = fc.record({
  separator: fc.constantFrom(',', ';', '\t', '|'),
  newline: fc.constantFrom('\n', '\r\n', '\r'),
  above: fc.constantFrom([], [['Report', '', '']], [['Report', '2026'], []], [['sep=;']]),
  header: fc.constantFrom(['id', 'text', 'mrn'], [' ID', 'Report_Text ', 'Patient ID']),
  mark: fc.constantFrom('', '\uFEFF'),
  gap: fc.constantFrom([], [[]], [['', '', '']]),
  reversed: fc.boolean(),
  chunk: fc.integer({ min: 1, max: 50 }),
});

describe('a CSV file', () => {
  test('gives the same reports however it was saved, and however it arrives', () =>
    fc.assert(
      fc.asyncProperty(fc.array(texts, { minLength: 1 }), styles, async (texts, style) => {
        // The long first report takes the rest past the part of a file that is read at once.
        const rows = ['x'.repeat(65_500), ...texts].map((text, i) => [`r${i}`, text, `00${i}`]);
        const quoted = (cell) => (/[",;\t|\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
        const content = [...style.above, style.header, ...rows.flatMap((row) => [row, ...style.gap])]
          .map((row) => (style.reversed ? row.toReversed() : row).map(quoted).join(style.separator))
          .join('\n')
          .replaceAll('\n', style.newline);
        const reports = await read('a.csv', style.mark + content, 20 * style.chunk + 1);
        expect(reports.map(({ id, text, identity }) => [id, text, identity?.recordNumber])).toEqual(rows);
      }),
      { numRuns: 200 },
    ));

  test('may have one column, and may repeat its header', async () => {
    const reports = await read('a.csv', 'Text\nLeft\n\uFEFFText\n"Right, upper"');
    expect(reports.map(({ id, text }) => [id, text])).toEqual([
      ['a.csv:2', 'Left'],
      ['a.csv:4', 'Right, upper'],
    ]);
  });

  test.each([
    ['2,', /Row 3.*empty/],
    ['2,NULL', /Row 3.*empty/],
    ['2,left, upper', /Row 3.*more cells/],
    ['2,"never closed', /Row 3.*quotation/],
    ['2,"a 2" core\nleft, upper\nlobe"', /Row 3.*quotation.*3 lines/],
    [`2,"${'a'.repeat(1_000_001)}"`, /Row 3.*longer/],
  ])('loses only its bad row (%#)', async (row, reason) => {
    expect(await outcomes('a.csv', `id,text\n1,"a"\n${row}\n3,"c\nd"\n4,e`)).toEqual([
      'a',
      expect.stringMatching(reason),
      'c\nd',
      'e',
    ]);
  });

  test('that is cut short does not give part of a report', async () => {
    expect(await outcomes('a.csv', 'id,text\n1,a\n2,"b\nleft, upper')).toEqual([
      'a',
      expect.stringMatching(/Row 3.*quotation/),
    ]);
  });

  test('stops, and says so, where a quotation runs on for megabytes', async () => {
    expect(await outcomes('a.csv', `id,text\n1,a\n2,"b${'\n3,c'.repeat(5e6)}`)).toEqual([
      'a',
      expect.stringMatching(/Row 3.*rest of the file/),
    ]);
  });

  test.each([
    ['id,gross,diagnosis\n1,a,b', /no clear text column/],
    ['id,Path text,Report text\n1,a,b', /no clear text column.*"Path text" or "Report text"/],
    ['id,text,Text\n1,a,b', /twice/],
  ])('is refused if it is %j', async (content, reason) => {
    expect(await outcomes('a.csv', content)).toEqual([expect.stringMatching(reason)]);
  });
});

describe('JSON Lines', () => {
  test('gives back any texts', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(texts, { minLength: 1 }),
        fc.constantFrom('\n', '\r\n', '\n\n'),
        async (texts, newline) => {
          const reports = await read(
            'a.jsonl',
            texts.map((text, id) => JSON.stringify({ id, text })).join(newline),
          );
          expect(reports.map(({ id, text }) => [id, text])).toEqual(
            texts.map((text, id) => [String(id), text]),
          );
        },
      ),
    ));

  test.each([
    ['{"id":"b","text":"Quillfeather', 'a.jsonl:2', /^Line 2: It is not valid JSON[^Q]*$/],
    ['null', 'a.jsonl:2', /not a JSON object/],
    ['{"id":"b"}', 'b', /no "text"/],
    ['{"id":"b","text":null}', 'b', /empty/],
    ['{"id":"b","text":["a"]}', 'b', /not a string/],
    ['{"id":"b","text":7}', 'b', /not a string/],
    ['{"id":12345678901234567891,"text":"a"}', 'a.jsonl:2', /too long to read exactly/],
  ])('loses only the line %s', async (line, id, reason) => {
    const items = await read('a.jsonl', `{"text":"a"}\n${line}\n{"text":"c"}`);
    expect(items).toMatchObject([
      { text: 'a' },
      { id, reason: expect.stringMatching(reason) },
      { text: 'c' },
    ]);
  });

  test.skipIf(noShared)('reads the training corpus as JSON.parse does', async () => {
    const path = shared('pathology/train.jsonl');
    const lines = readFileSync(path, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const reports = await collect(createReadStream(path), 'train.jsonl');
    expect(
      reports.map(({ id, text, labels }) => [id, text, ...FIELDS.map((field) => labels[field] ?? null)]),
    ).toEqual(lines.map((line) => [line.id, line.text.trim(), ...FIELDS.map((field) => line[field])]));
  });
});

describe('a record', () => {
  test('gives its patient, and every name and ID', async () => {
    const report = await readOne({
      'Patient Name': 'Null, Ada',
      DOB: '29 Feb 1960',
      Gender: 'female',
      patient_id: '0042',
      Hospital: 'Hill Breast Centre',
      accessionNumber: 'S24-1',
      'Collection date': '3/25/2024 9:30 AM',
      'Result status': 'Corrected',
      pathologist: 'Dr Thistlewood',
      siteName: 'Breast',
      project: 'BRCA',
    });
    expect(report).toMatchObject({ id: 'S24-1', kind: 'correction', warnings: [] });
    expect(report.identifiers).toEqual(['Null, Ada', '0042', 'S24-1', 'Dr Thistlewood']);
    expect(report.identity).toEqual({
      familyName: 'Null',
      givenName: 'Ada',
      birthDate: '1960-02-29',
      sex: 'F',
      recordNumber: '0042',
      facility: 'Hill Breast Centre',
      reportNumber: 'S24-1',
      collectedOn: '2024-03-25',
      reportedOn: '',
    });
  });

  test.each([
    [
      '2024-01-02',
      '20240102',
      '2024/1/2',
      '2024-01-02T23:59:00-05:00',
      '20240102235900+0100',
      '2-Jan-2024',
      'Tuesday, January 2nd, 2024',
    ],
    ['2024-01-13', '13/01/2024', '1/13/2024', '13.1.2024'],
    ['2024-02-02', '02/02/2024'],
    ['2024-09', '202409', '9/2024', 'Sept 2024'],
    ['2024'],
  ])('reads the date %s in each spelling', async (...spellings) => {
    for (const dob of spellings) expect((await readOne({ dob })).identity.birthDate, dob).toBe(spellings[0]);
  });

  test.each([
    [{ dob: '01/02/2024' }, /Line 1: The date of birth is ambiguous.*YYYY-MM-DD/],
    [{ dob: '13/02/24' }, /four-digit year/],
    [{ dob: '2023-02-29' }, /not a date/],
    [{ dob: 45000 }, /not a date/],
    [{ mrn: '1.23E+11' }, /rounded by a spreadsheet/],
    [{ site: 'Main campus' }, /site label is not a code/],
    [{ subsite: 'C50' }, /subsite label is not a code/],
    [{ grade: 2.5 }, /grade label/],
    [{ site: 'C34', subsite: 'C50.9' }, /disagree on the site/],
  ])('is still read, with a warning and no guess, if it has %j', async (fields, warning) => {
    const { text, identity, labels, warnings } = await readOne(fields);
    expect([text, identity, labels, warnings]).toEqual([
      'a',
      BLANK_IDENTITY,
      {},
      [expect.stringMatching(warning)],
    ]);
  });

  test.each([
    { site: 'C50', subsite: 'C50.9', laterality: '2', histology: '8500', behavior: '3', grade: 'H' },
    { Site: 'c50', SUBSITE: 'C509', laterality: 2, histology: 8500, behaviour: 3, grade: 'high' },
    {
      site: ' c50.9 ',
      subsite: null,
      laterality: 'Left',
      histology: '8500/3',
      behavior: '',
      grade: 'High grade',
    },
    { site: 50, subsite: 50.9, laterality: '2.0', histology: '8.50E+03', behavior: '/3', grade: 'h' },
    { subsite: 'C50,9', laterality: '2E+00', histology: 'M-85003', behavior: 'N/A', grade: 'H' },
  ])('spells its labels as the model does: %j', async (fields) => {
    const labels = {
      site: 'C50',
      subsite: 'C50.9',
      laterality: '2',
      histology: '8500',
      behavior: '3',
      grade: 'H',
    };
    expect(await readOne(fields)).toMatchObject({ labels, warnings: [] });
  });
});
