import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openImage } from '../../../main/screening/picture.ts';
import { seeded } from '../../../models/engine/random.ts';
import { hilum, logitGap } from '../../hilum.ts';
import { CHEST, chest, dicom, scratch } from '../../samples.ts';
import { dicomCorpus, noShared, shared } from '../../shared.ts';
import sharp from 'sharp';

const screen = (...paths) => hilum('screen', '--json', '--device', 'cpu', ...paths);

test('a radiograph scores the same in every format, alone or in a batch', async () => {
  const { folder, write } = scratch(onTestFinished);
  const file = write('a.dcm', dicom());
  write(
    'b.dcm',
    dicom({ PhotometricInterpretation: 'MONOCHROME1', PixelData: CHEST.map((grey) => 255 - grey) }),
  );
  write('c.png', await chest().png().toBuffer());
  write('d.webp', await chest().webp({ lossless: true }).toBuffer());
  write('d2.dcm', dicom({ WindowCenter: undefined }));
  write('e.jpg', await chest().jpeg({ quality: 100 }).toBuffer());
  const [alone, batch] = [await hilum('screen', '--json', file), await screen(folder)];

  expect(alone).toMatchObject({ code: 0, lines: [{ file, status: 'screened', reason: null }] });
  expect(alone.stderr).toMatch(/^Using the [CG]PU(, in 8 bits)?: .+\.\n$/);
  expect(Object.keys(alone.lines[0].findings)).toHaveLength(14);
  const gaps = batch.lines.map((line) => logitGap(line, alone.lines[0]));
  expect(gaps).toHaveLength(6);
  expect(Math.max(...gaps.slice(0, 5))).toBeLessThan(0.01);
  expect(gaps[5]).toBeLessThan(0.15);
});

test('bad files are refused by name, the rest go on, and the exit code says so', async () => {
  const { folder, path, write } = scratch(onTestFinished);
  mkdirSync(path('inner'));
  mkdirSync(path('empty'));
  symlinkSync(folder, path('inner/loop'));
  write('.DS_Store', 'clutter');
  write('bad.dcm', 'text');
  write('inner/good.dcm', dicom());
  const { code, lines } = await screen(folder, path('missing.png'), path('empty'));
  expect(code).toBe(1);
  expect(lines.map(({ file, status, reason }) => [basename(file), status, reason])).toEqual([
    ['bad.dcm', 'refused', expect.stringMatching(/not DICOM/)],
    ['good.dcm', 'screened', null],
    ['missing.png', 'refused', expect.stringMatching(/no such file/)],
    ['empty', 'refused', expect.stringMatching(/folder that is empty/)],
  ]);
});

test('what the model cannot judge gets no score, and is no refusal', async () => {
  const { write } = scratch(onTestFinished);
  const random = seeded('noise');
  const files = [
    [dicom({ PatientAge: '004Y' }), /under 18/],
    [dicom({ PixelData: CHEST.map(() => 0) }), /blank/],
    [dicom({ PixelData: CHEST.map(() => 256 * random()) }), /noise|does not look like/],
    [await chest().negate().png().toBuffer(), /inverted/],
    [await chest().rotate(90).png().toBuffer(), /turned/],
    [await chest().flip().png().toBuffer(), /turned/],
    [await chest().resize(64).png().toBuffer(), /too small/],
  ];
  const { code, lines } = await screen(...files.map(([bytes], index) => write(String(index), bytes)));
  expect(code).toBe(0);
  expect(lines).toMatchObject(
    files.map(([, reason]) => ({
      status: 'not-screened',
      findings: null,
      reason: expect.stringMatching(reason),
    })),
  );
});

test("a file's name cannot drive the terminal", async () => {
  const { stdout } = await hilum(
    'screen',
    '--device',
    'cpu',
    scratch(onTestFinished).write('a\x1b[2J.dcm', dicom()),
  );
  expect(stdout).toMatch(/Effusion +\d+\.\d%/);
  expect(stdout).not.toContain('\x1b');
});

test.each([
  [['screen']],
  [['screen', 'a', '--device', 'tpu']],
  [['screen', 'a', '--precision', 'int4']],
  [['screen', 'a', '--model', 'nowhere']],
  [['serve', '--port', '-1']],
  [['scream']],
])('%j is a wrong call', async (call) => {
  expect(await hilum(...call)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(/\w/) });
});

describe.skipIf(noShared)('on real radiographs', () => {
  test('DICOM and PNG score alike', async () => {
    const { folder, write } = scratch(onTestFinished);
    for (const name of readdirSync(shared('cxr/dicom'))) {
      const { width, height, grey } = await openImage(readFileSync(shared(`cxr/dicom/${name}`))).decode();
      write(
        name,
        await sharp(grey, { raw: { width, height, channels: 1 } })
          .png({ compressionLevel: 1 })
          .toBuffer(),
      );
    }
    const [asDicom, asPng] = [await screen(shared('cxr/dicom')), await screen(folder)];
    expect(asDicom.lines.map(({ status }) => status)).toEqual(Array(40).fill('screened'));
    expect(Math.max(...asDicom.lines.map((line, index) => logitGap(line, asPng.lines[index])))).toBeLessThan(
      0.01,
    );
  });

  test('the DICOM corpus is screened, turned away or refused as its list says', async () => {
    const files = dicomCorpus();
    const { lines } = await screen(shared('dicom/variants'), shared('dicom/public'));
    const results = new Map(lines.map((line) => [relative(shared('dicom'), line.file), line]));
    for (const { file, screen: status, samePicture } of files) {
      if (status !== 'any') expect.soft(results.get(file).status, file).toBe(status);
      if (status === 'screened' && samePicture)
        expect
          .soft(logitGap(results.get(file), results.get('variants/reference.png')), file)
          .toBeLessThan(0.3);
    }
  });

  test("another hospital's radiographs are screened", async () => {
    const { lines } = await screen(shared('cxr/hannover'));
    expect(lines.filter(({ status }) => status === 'screened').length / lines.length).toBeGreaterThanOrEqual(
      0.9,
    );
  });
});
