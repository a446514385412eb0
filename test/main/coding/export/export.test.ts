import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { create } from 'xmlbuilder2';
import { validateXML } from 'xmllint-wasm';
import { toCsv } from '../../../../main/coding/export/csv.ts';
import { toNaaccrXml } from '../../../../main/coding/export/naaccr.ts';
import { missingItems } from '../../../../main/coding/export/record.ts';
import { noShared, shared } from '../../../shared.ts';

const NOW = new Date(2026, 5, 7, 12);
const TUMOUR = {
  site: 'C67',
  subsite: 'C67.9',
  laterality: '0',
  histology: '8120',
  behavior: '3',
  grade: 'H',
  gradeClinical: '9',
  gradePathological: 'H',
  diagnosedOn: '2024-03-01',
};
const IDENTITY = {
  familyName: 'Quillfeather',
  givenName: 'Ada',
  birthDate: '1960-02-29',
  sex: 'F',
  recordNumber: '0042',
  facility: 'Vale Hospital',
  reportNumber: 'S24-1',
  collectedOn: '2024-03-01',
  reportedOn: '2024-03-04',
};
const recordOf = (identity = {}, tumours = [{}], text = 'Urothelial carcinoma.') => ({
  identity: { ...IDENTITY, ...identity },
  text,
  tumours: tumours.map((tumour) => ({ ...TUMOUR, ...tumour })),
  decidedBy: 'Ida',
  decidedAt: new Date(2024, 3, 5, 12).toISOString(),
});

const children = (node, name) => [...node.childNodes].filter(({ localName }) => localName === name);
const itemsOf = (node) =>
  Object.fromEntries(children(node, 'Item').map((item) => [item.getAttribute('naaccrId'), item.textContent]));
const rootOf = (xml) => create(xml).root().node;
const patientsOf = (...records) =>
  children(rootOf(toNaaccrXml(records, NOW)), 'Patient').map((patient) => ({
    ...itemsOf(patient),
    tumours: children(patient, 'Tumor').map(itemsOf),
  }));

const awkward = fc
  .array(
    fc.constantFrom(
      ...'=+-@\t\r\n ;,"<>&\0\v\uFFFE😀a',
      '\uD800',
      '&amp;',
      '&nbsp;',
      ']]>',
      'long'.repeat(4),
    ),
  )
  .map((parts) => parts.join(''));
const dates = fc.constantFrom('', '2017', '2017-12', '2017-12-31', '2018', '2018-01-01', 'soon');
const records = fc
  .tuple(
    fc.record({
      familyName: awkward,
      givenName: awkward,
      recordNumber: awkward,
      reportNumber: awkward,
      facility: fc.oneof(awkward, fc.constant('123456')),
      sex: fc.constantFrom('', 'M', 'F'),
      birthDate: dates,
      collectedOn: dates,
    }),
    fc.array(fc.record({ diagnosedOn: dates, grade: fc.constantFrom('', '1', 'L', 'H') }), {
      minLength: 1,
      maxLength: 2,
    }),
    fc.tuple(awkward, fc.constantFrom(1, 700)).map(([text, times]) => text.repeat(times)),
  )
  .map((parts) => recordOf(...parts));

describe('NAACCR XML', () => {
  test('has the items of a record', () => {
    expect(patientsOf(recordOf())).toEqual([
      {
        nameLast: 'Quillfeather',
        nameFirst: 'Ada',
        dateOfBirth: '19600229',
        sexAssignedAtBirth: '2',
        tumours: [
          {
            primarySite: 'C679',
            laterality: '0',
            histologicTypeIcdO3: '8120',
            behaviorCodeIcdO3: '3',
            gradeClinical: '9',
            gradePathological: 'H',
            dateOfDiagnosis: '20240301',
            medicalRecordNumber: '0042',
            pathReportNumber1: 'S24-1',
            pathDateSpecCollect1: '2024-03-01',
            dateCaseCompleted: '20240405',
            dateCaseReportExported: '20260607',
            textDxProcPath: 'Urothelial carcinoma.',
            textRemarks: 'Facility: Vale Hospital\nConfirmed in Hilum by Ida',
          },
        ],
      },
    ]);
  });

  test.each([
    [{ diagnosedOn: '2017-12-31', grade: '3' }, ['3', undefined]],
    [{ diagnosedOn: '2017', grade: 'L' }, ['2', undefined]],
    [{ diagnosedOn: '2017', grade: 'H' }, ['4', undefined]],
    [{ diagnosedOn: '2017', grade: 'H', subsite: 'C50.9' }, ['3', undefined]],
    [{ diagnosedOn: '2018', grade: '3' }, [undefined, 'H']],
    [{ diagnosedOn: '', grade: '3' }, [undefined, undefined]],
  ])('has only the grade of its year for %j', (tumour, expected) => {
    const { grade, gradePathological } = patientsOf(recordOf({}, [tumour]))[0].tumours[0];
    expect([grade, gradePathological]).toEqual(expected);
  });

  test.each([
    [{}, { familyName: 'Marrowby', birthDate: '' }, [2]],
    [{}, { recordNumber: '42' }, [1, 1]],
    [{}, { facility: 'Hill Hospital' }, [1, 1]],
    [{}, { birthDate: '1971-01-01' }, [1, 1]],
    [{ recordNumber: '' }, { recordNumber: '' }, [1, 1]],
    [{ facility: '' }, { facility: '' }, [2]],
    [{ facility: '', birthDate: '' }, { facility: '', birthDate: '' }, [1, 1]],
  ])('makes of %j and %j patients with %j tumours', (first, second, counts) => {
    expect(patientsOf(recordOf(first), recordOf(second)).map(({ tumours }) => tumours.length)).toEqual(
      counts,
    );
  });

  test('never cuts an identifier, and keeps both ends of a long text', () => {
    const record = recordOf({ recordNumber: '1234567890123456' }, [{}], `First ${'a'.repeat(9000)} last`);
    const [tumour] = patientsOf(record)[0].tumours;
    expect(tumour).not.toHaveProperty('medicalRecordNumber');
    expect(tumour.textRemarks).toContain('1234567890123456');
    expect(tumour.textDxProcPath).toMatch(/^First a+\n.*left out.*\na+ last$/);
    expect(missingItems(record)).toEqual(['record number of at most 15 characters']);
  });

  test('escapes markup, and drops what XML forbids', () => {
    expect(toNaaccrXml([recordOf({}, [{}], 'H&E <1\0 &lt; &nbsp;\uD800😀')], NOW)).toContain(
      '>H&amp;E &lt;1 &amp;lt; &amp;nbsp;😀<',
    );
  });
});

describe.skipIf(noShared)('NAACCR XML of any records', () => {
  const reference = (name) => readFileSync(shared(`pathology/reference/${name}`), 'utf8');
  const xml = toNaaccrXml([recordOf(), ...fc.sample(records, 300)], NOW);

  test('is valid by the schema', async () => {
    for (const contents of [xml, toNaaccrXml([], NOW)]) {
      const { errors } = await validateXML({
        xml: [{ fileName: 'a.xml', contents }],
        schema: [reference('naaccr_data_1.8.xsd')],
      });
      expect(errors).toEqual([]);
    }
  });

  test('is valid by the dictionary', () => {
    const [dictionary, root] = [reference('naaccr-dictionary-260.xml'), xml].map(rootOf);
    const definitions = new Map(
      children(children(dictionary, 'ItemDefs')[0], 'ItemDef').map((item) => [
        item.getAttribute('naaccrId'),
        item,
      ]),
    );
    expect(root.getAttribute('baseDictionaryUri')).toBe(dictionary.getAttribute('dictionaryUri'));
    const patients = children(root, 'Patient');
    expect(patients.length).toBeGreaterThan(200);
    for (const parent of [root, ...patients, ...patients.flatMap((patient) => children(patient, 'Tumor'))])
      for (const [id, written] of Object.entries(itemsOf(parent))) {
        const defined = (name) => definitions.get(id).getAttribute(name);
        // This parser leaves some entities as they are written.
        const value = written.replace(/&(amp|lt|gt);/g, '_');
        const formats = {
          digits: new RegExp(`^\\d{${defined('length')}}$`),
          date: /^\d{4}(\d\d){0,2}$/,
          dateTime: /^\d{4}(-\d\d){0,2}$/,
        };
        expect(defined('parentXmlElement'), id).toBe(parent.localName);
        expect(defined('recordTypes'), id).toContain(root.getAttribute('recordType'));
        expect(value.length, id).toBeLessThanOrEqual(Number(defined('length')));
        expect(value, id).toMatch(defined('dataType') ? formats[defined('dataType')] : /\S/);
      }
  });
});

describe('CSV', () => {
  test('has a row for each tumour, with the grade of its year', () => {
    const csv = toCsv([recordOf({ familyName: 'O"Brien, Jr' }, [{}, { diagnosedOn: '2016' }])]);
    const common = {
      'Family name': 'O"Brien, Jr',
      'Record number': '0042',
      Subsite: 'C67.9',
      Histology: '8120',
    };
    expect(csv[0]).toBe('\uFEFF');
    expect(Papa.parse(csv, { header: true, skipEmptyLines: true }).data).toMatchObject([
      { ...common, Tumour: '1', Grade: '', 'Grade pathological': 'H' },
      { ...common, Tumour: '2', Grade: '4', 'Grade pathological': '' },
    ]);
  });

  test('has no formula, wherever a spreadsheet splits it, and changes a value only by apostrophes', () =>
    fc.assert(
      fc.property(records, (record) => {
        const csv = toCsv([record]);
        const { data } = Papa.parse(csv, { delimiter: ',', newline: '\r\n' });
        expect(
          [...data.flat(), ...csv.split(/[;\t\r\n]/)].filter((cell) => /^[\s"]*[=+\-@]/.test(cell)),
        ).toEqual([]);
        expect(data[1][0].replaceAll("'", '')).toBe(record.identity.familyName);
      }),
      { numRuns: 500 },
    ));
});

test.each([
  [recordOf({ sex: '', reportNumber: '' }), []],
  [recordOf({ birthDate: '', recordNumber: '' }, []), ['date of birth', 'record number', 'tumour']],
  [recordOf({}, [{ diagnosedOn: '', subsite: '' }]), ['date of diagnosis', 'subsite']],
  [recordOf({}, [{ gradeClinical: '', gradePathological: '' }]), ['clinical or pathological grade']],
  [recordOf({}, [{}, { diagnosedOn: '2017', grade: '' }]), ['grade of tumour 2']],
])('the items that a record lacks are named (%#)', (record, missing) => {
  expect(missingItems(record)).toEqual(missing);
});
