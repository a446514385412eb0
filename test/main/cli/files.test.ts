import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { refused } from '../../../main/refusal.ts';
import { readInput } from '../../../main/screening/files.ts';
import { inputsAt, inputsIn } from '../../../main/screening/inputs.ts';
import { hilum, serve } from '../../hilum.ts';
import { CHEST, dicom, scratch } from '../../samples.ts';
import { dicomCorpus, noShared, shared } from '../../shared.ts';
import { dicomdir, strip } from '../dicom/files.ts';
import { zip } from '../dicom/fuzz.ts';

const image = (number) => strip([number], { SOPInstanceUID: `2.25.${number}` });

const DISC = {
  'cd/dicomdir': dicomdir('DICOM\\IM1', 'DICOM\\IM2', 'DICOM\\GONE', '..\\SECRET'),
  'cd/dicom/im1': image(1),
  'cd/dicom/IM2.;1': image(2),
  'cd/unlisted.dcm': image(3),
  'cd/autorun.inf': '[autorun]',
  'cd/viewer/start.exe': 'MZ',
};
const ON_DISC = {
  'cd/DICOM/GONE': expect.stringContaining('not on the disc'),
  'cd/../SECRET': expect.stringContaining('out of the disc'),
  'cd/dicom/im1': 'read',
  'cd/dicom/IM2.;1': 'read',
  'cd/unlisted.dcm': 'read',
};

function folderOf(files) {
  const place = scratch(onTestFinished);
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(place.path(name)), { recursive: true });
    place.write(name, bytes);
  }
  return place;
}

/** What became of each input, by its name under `root`. */
async function fates(inputs, root) {
  const found = {};
  for await (const { file, source } of inputs)
    found[file.slice(root.length + 1)] = (await readInput(source).catch(refused)).reason ?? 'read';
  return found;
}

const inArchive = (bytes) => fates(inputsIn(bytes, 'a.zip'), 'a.zip');
const replaced = (bytes, from, to) => Buffer.from(bytes.toString('latin1').replaceAll(from, to), 'latin1');

describe('a disc', () => {
  test('gives its DICOM files and what is missing, from a folder or an archive', async () => {
    const { folder, path } = folderOf({ ...DISC, SECRET: image(9) });
    expect(await fates(inputsAt(path('cd')), folder)).toEqual(ON_DISC);
    expect(await inArchive(await zip(DISC))).toEqual(ON_DISC);
    expect(await fates(inputsAt(path('cd/dicomdir')), folder)).toEqual({
      ...ON_DISC,
      'cd/unlisted.dcm': undefined,
    });
  });

  test('does not follow a link out of itself', async () => {
    const { folder, path } = folderOf({ 'cd/DICOMDIR': dicomdir('IM1'), SECRET: image(9) });
    symlinkSync(path('SECRET'), path('cd/IM1'));
    for (const name of ['cd', 'cd/DICOMDIR'])
      expect(await fates(inputsAt(path(name)), folder)).toEqual({
        'cd/IM1': expect.stringContaining('out of the disc'),
      });
  });

  test.each([
    ['damaged', dicomdir('A').subarray(0, -3), { DICOMDIR: expect.stringContaining('cut short') }],
    ['stray', dicomdir('A'), { A: expect.stringContaining('not on the disc') }],
  ])('whose DICOMDIR is %s hides no file', async (_, DICOMDIR, complaint) => {
    const { folder } = folderOf({ DICOMDIR, 'report.txt': 'text', 'b.dcm': image(1) });
    expect(await fates(inputsAt(folder), folder)).toEqual({
      ...complaint,
      'report.txt': 'read',
      'b.dcm': 'read',
    });
  });
});

describe('an archive', () => {
  test('gives each entry, but no clutter, under a name that stays inside it', async () => {
    const archive = await zip({
      'xx/xx/up': 'a',
      'Übung/b': 'b',
      '__MACOSX/._b': '',
      'in.zip': await zip({ c: 'c' }),
    });
    expect(await inArchive(replaced(archive, 'xx/xx/', '../../'))).toEqual({
      up: 'read',
      'Übung/b': 'read',
      'in.zip/c': 'read',
    });
  });

  test.each([
    ['checksum', 16, 1, /checksum/],
    ['password', 8, 1, /password/],
    ['method', 10, 9, /another method/],
    ['understated size', 24, 2, /damaged/],
    ['bomb', 24, 200e6, /100 times its size/],
    ['impossible size', 24, 4e9, /limit of 256 MiB/],
  ])('goes on past an entry with a bad %s', async (_, offset, value, reason) => {
    const archive = await zip({ bad: image(1), good: image(2) });
    archive.writeUIntLE(value, archive.indexOf('PK\x01\x02') + offset, offset < 16 ? 2 : 4);
    expect(await inArchive(archive)).toEqual({ bad: expect.stringMatching(reason), good: 'read' });
  });

  test('that is cut short, empty or nested too deep is refused, and a Word document is left whole', async () => {
    let nest = image(1);
    for (let depth = 0; depth < 4; depth++) nest = await zip({ n: nest });
    expect(await inArchive(nest)).toEqual({ 'n/n/n': expect.stringContaining('nested') });
    expect(await inArchive(nest.subarray(0, 100))).toEqual({ '': expect.stringContaining('cut short') });
    expect(await inArchive(await zip({}))).toEqual({ '': expect.stringContaining('empty') });
    expect(await inArchive(await zip({ '[Content_Types].xml': '', 'word/document.xml': '' }))).toEqual({
      '': 'read',
    });
  });
});

test('hilum render keeps pixels that are not square, and states their shape', async () => {
  const { path } = folderOf({ 'a.dcm': dicom({ PixelAspectRatio: '2\\1' }) });
  const [{ png }] = (await hilum('render', '--json', path('a.dcm'), '--out', path('out'))).lines;
  expect((await sharp(png).toColourspace('b-w').raw().toBuffer()).equals(CHEST)).toBe(true);
  // A million pixels across to half a million down, no unit, and the chunk's CRC.
  expect(readFileSync(png).toString('hex')).toContain('0000000970485973000f42400007a12000486771ee');
});

test('hilum render writes each default display, and overwrites nothing', async () => {
  const { folder, path } = folderOf({
    'a/chest.dcm': dicom(),
    'a/cut.dcm': dicom().subarray(0, 9000),
    'b.zip': await zip({ 'chest.dcm': image(1) }),
    'out/chest.dcm.png': 'an input',
  });
  const { code, lines } = await hilum(
    'render',
    '--json',
    path('a'),
    path('b.zip'),
    path('out'),
    '--out',
    path('out'),
  );
  expect(code).toBe(1);
  expect(
    lines.map((line) => ({
      ...line,
      file: relative(folder, line.file),
      png: line.png && basename(line.png),
    })),
  ).toEqual([
    {
      file: 'a/chest.dcm',
      status: 'rendered',
      reason: null,
      png: 'chest.dcm-2.png',
      patientName: 'Example^Ada',
    },
    {
      file: 'a/cut.dcm',
      status: 'refused',
      reason: expect.stringContaining('cut short'),
      png: null,
      patientName: null,
    },
    {
      file: 'b.zip/chest.dcm',
      status: 'rendered',
      reason: null,
      png: 'chest.dcm-3.png',
      patientName: 'Example^Ada',
    },
    expect.objectContaining({ file: 'out/chest.dcm.png', status: 'refused' }),
  ]);
  expect(CHEST.equals(await sharp(lines[0].png).toColourspace('b-w').raw().toBuffer())).toBe(true);
  expect(readFileSync(path('out/chest.dcm.png'), 'utf8')).toBe('an input');
});

test('hilum import tells radiographs from reports, and the API takes archives and discs', async () => {
  const report = 'Left breast, biopsy: invasive ductal carcinoma, grade 2.';
  const { path } = folderOf({
    'in/a.txt': image(7),
    'in/b': report,
    'in/c.dcm': report,
    'in/d.zip': await zip({ e: image(7) }),
  });
  const { code, lines } = await hilum('import', '--json', '--data', path('data'), path('in'));
  expect(code).toBe(1);
  expect(lines).toMatchObject([
    { imported: 1, study: expect.any(String) },
    { imported: 1, refused: [] },
    { imported: 0, refused: [{ id: 'c.dcm', reason: expect.stringContaining('not DICOM') }] },
    { file: path('in/d.zip/e'), repeated: 1, study: lines[0].study },
  ]);

  const server = await serve(path('data'));
  onTestFinished(() => server.stop());
  const { status, files } = await server.upload('cd.zip', await zip(DISC));
  expect([status, ...files.map((file) => file.status)]).toEqual([
    'archive',
    'refused',
    'refused',
    'imported',
    'imported',
    'imported',
  ]);
  expect(await server.upload('cut.zip', 'PK\x03\x04')).toMatchObject({ status: 'refused' });
  expect(await server.upload('cd/DICOMDIR', dicomdir('a\\b'))).toEqual({
    status: 'directory',
    files: ['CD/A/B'],
  });
  expect(await server.upload('cd/start.exe', 'MZ', '&extra=true')).toEqual({ status: 'skipped' });
  expect(await server.upload('cd/Thumbs.db', 'clutter')).toEqual({ status: 'skipped' });
});

describe.skipIf(noShared)('on real files', () => {
  test('hilum render gives what the list of the corpus says', async () => {
    const { folder } = scratch(onTestFinished);
    const files = dicomCorpus().filter(({ file, render }) => render === 'refused' || /name-|chr/.test(file));
    const { lines } = await hilum(
      'render',
      '--json',
      '--out',
      folder,
      ...files.map(({ file }) => shared(`dicom/${file}`)),
    );
    expect(lines).toMatchObject(
      files.map(({ render, patientName }) => ({
        status: render,
        ...(render === 'rendered' && { patientName }),
      })),
    );
    expect(readdirSync(folder)).toHaveLength(files.filter(({ render }) => render === 'rendered').length);
  });

  test("another program's DICOMDIR is followed", async () => {
    const { folder, path } = folderOf({ '77654033/CR1/6154': image(1) });
    cpSync(shared('dicom/public/pydicom-DICOMDIR'), path('DICOMDIR'));
    const found = await fates(inputsAt(folder), folder);
    expect([found['77654033/CR1/6154'], Object.keys(found).length]).toEqual(['read', 31]);
  });
});
