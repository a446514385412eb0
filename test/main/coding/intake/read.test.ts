import { createReadStream } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pastedReport, readReports } from '../../../../main/coding/intake/read.ts';
import { BLANK_IDENTITY, MAX_REPORT_CHARACTERS } from '../../../../main/coding/report.ts';
import { collect, MSH, obr, obx, outcomes, pdfOf, PID, read } from './files.ts';

const DIAGNOSIS = 'Left breast: invasive ductal carcinoma.';

describe('plain text', () => {
  test('is one report, named after its file', async () => {
    expect(await read('a.txt', '\uFEFFSpécimen\u00A0A\0\r\n\rDiagnosis\f\r\n')).toEqual([
      {
        id: 'a.txt',
        text: 'Spécimen A\n\nDiagnosis',
        identity: BLANK_IDENTITY,
        identifiers: [],
        kind: 'original',
        labels: {},
        warnings: [],
      },
    ]);
  });

  test('is read to its end, wherever its chunks split a character or a line end', async () => {
    const text = `${'5 µm\n'.repeat(30_000)}${DIAGNOSIS}`;
    for (const size of [7, 4096])
      expect((await read('a.txt', text.replaceAll('\n', '\r\n'), size))[0].text).toBe(text);
  });

  test('is not taken for a table because of a comma', async () => {
    const text = `Laboratory, Pathology report\nSite, Laterality\n${DIAGNOSIS}`;
    expect(await outcomes('a.txt', text)).toEqual([text]);
  });

  test('may be pasted', () => {
    expect(pastedReport(` ${DIAGNOSIS}\r\n`).text).toBe(DIAGNOSIS);
    expect(pastedReport(' \n- ').reason).toMatch(/empty/);
  });

  test.each([[MSH, PID, obr(), obx('a')].join('\r'), 'id\ttext\n1\ta\n2\tb', '{"text":"a"}\n{"text":"b"}'])(
    'is not pasted as one report if it could be several: %j',
    (text) => expect(pastedReport(text).reason).toMatch(/import it/),
  );
});

describe('a PDF', () => {
  test('gives the text of every page', async () => {
    const bytes = await pdfOf({ text: 'Gross\nOne core.' }, {}, { text: DIAGNOSIS });
    expect(await outcomes('report', bytes)).toEqual([`Gross\nOne core.\n\n${DIAGNOSIS}`]);
  });

  test('may have a logo beside little text, or be a scan with recognised text', async () => {
    const text = Array(4).fill(DIAGNOSIS).join('\n');
    const bytes = await pdfOf({ text, picture: 1 }, { text: 'Page 2', picture: 0.1 });
    expect(await outcomes('a.pdf', bytes)).toEqual([`${text}\nPage 2`]);
  });

  test.each([
    [[{ picture: 1 }], /no text layer.*scanned/],
    [[{ picture: 1, text: 'Fax, page 1 of 1' }], /no text layer.*scanned/],
    [[{}], /no text layer/],
    [[{ text: DIAGNOSIS }, { picture: 1 }], /Page 2.*scanned/],
  ])('is refused if its pages are %j', async (pages, reason) => {
    expect(await outcomes('a.pdf', await pdfOf(...pages))).toEqual([expect.stringMatching(reason)]);
  });
});

describe('any file', () => {
  test.each([
    ['a.txt', '', /empty/],
    ['a.txt', '\n---\n', /empty/],
    ['a.txt', 'a'.repeat(MAX_REPORT_CHARACTERS + 1), /longer than.*1,000,000/],
    ['a.txt', Buffer.from(Array.from({ length: 999 }, (_, i) => (i * 37) % 256)), /binary/],
    ['a.txt', Buffer.from(`\uFEFF${DIAGNOSIS}`, 'utf16le'), /UTF-16/],
    ['a.txt', `{\\rtf1 ${DIAGNOSIS}}`, /rich text/],
    ['a.xml', '<?xml version="1.0"?><NaaccrData/>', /XML/],
    ['a.csv.gz', gzipSync('id,text'), /archive/],
    ['a.pdf', DIAGNOSIS, /not a PDF/],
    ['a.pdf', '%PDF-1.7\n1 0 obj', /damaged/],
    ['a.json', '[\n {"id": 1, "text": "a"}\n]', /not JSON Lines/],
    ['a.csv', 'id,text\n', /no reports/],
  ])('is refused with the cause (%#)', async (name, content, reason) => {
    expect(await read(name, content)).toEqual([{ id: name, reason: expect.stringMatching(reason) }]);
  });

  test.each([
    ['id\ttext\n1\ta\n2\tb'],
    ['{"text":"a"}\n{"text":"b"}'],
    [[MSH, PID, obr(), obx('a'), MSH, PID, obr(), obx('b')].join('\r')],
  ])('of several reports is not read as one for being named .txt: %j', async (content) => {
    expect(await outcomes('a.txt', content)).toEqual(['a', 'b']);
  });

  test('that cannot be opened is unread', async () => {
    expect(await collect(createReadStream('absent.txt'), 'absent.txt')).toEqual([
      { id: 'absent.txt', reason: expect.stringMatching(/cannot be read.*ENOENT/) },
    ]);
  });

  test.each([
    ['a.csv', 'id,text\n', '1,"a\nb"\n'],
    ['a.jsonl', '', '{"text":"a"}\n'],
    ['a.hl7', '', `${MSH}\r${obx('a')}\r`],
  ])('streams, and is closed when its reader stops: %s', async (name, header, record) => {
    let [sent, closed] = [0, false];
    async function* endless() {
      try {
        yield Buffer.from(header);
        for (; ; sent++) yield Buffer.from(record);
      } finally {
        closed = true;
      }
    }
    let received = 0;
    for await (const { text } of readReports(endless(), name)) if (text && ++received === 20_000) break;
    expect([closed, sent < 21_000]).toEqual([true, true]);
  });

  test('gives at least one item and no error, however it is damaged', () => {
    const sound = fc.constantFrom(
      ['a.csv', 'id,text,dob\n1,"a, ""b""\nc",2001-02-03\n2,d,'],
      ['a.jsonl', '{"id":1,"text":"a","site":"C50"}\n{"text":"b"}'],
      ['a.hl7', ['BHS|^~\\&', MSH, PID, obr(), obx('a\\.br\\b'), 'BTS|1'].join('\r')],
    );
    const edits = fc.array(
      fc.tuple(fc.nat(300), fc.nat(40), fc.constantFrom(...'"|^\\\n\r,{[\0\v', '', 'MSH', '\rADD|')),
    );
    return fc.assert(
      fc.asyncProperty(sound, edits, async ([name, content], edits) => {
        const damaged = edits.reduce(
          (text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut),
          content,
        );
        const items = await read(name, damaged);
        expect(items.length > 0 && items.every(({ id, text, reason }) => id && (text || reason))).toBe(true);
      }),
      { numRuns: 2000 },
    );
  });
});
