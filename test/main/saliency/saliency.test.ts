import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import sharp from 'sharp';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { BUNDLED_PACK } from '../../../main/locations.ts';
import { riseFolder } from '../../../main/saliency/cache.ts';
import { openDataFolder } from '../../../main/store/folder.ts';
import { peakOf } from '../../../models/cxr/saliency/heatmap.ts';
import { mapValues } from '../../../models/engine/arrays.ts';
import { sha256 } from '../../../models/packs/folder.ts';
import { hilum, serve } from '../../hilum.ts';
import { chest as sampleChest, dicom, scratch, SIDE } from '../../samples.ts';
import { dicomdir } from '../dicom/files.ts';
import { zip } from '../dicom/fuzz.ts';

const files = scratch(afterAll);
const [CHEST, KNEE] = [dicom(), dicom({ BodyPartExamined: 'KNEE', SOPInstanceUID: '1.2.3.99' })];
const [chest, knee] = [files.write('chest.dcm', CHEST), files.write('knee.dcm', KNEE)];

/** The bundled weights on a smaller picture, so that a whole run of RISE is quick. */
const SMALL = files.path('small');
cpSync(BUNDLED_PACK, SMALL, { recursive: true });
const manifest = JSON.parse(readFileSync(join(SMALL, 'pack.json'), 'utf8'));
writeFileSync(
  join(SMALL, 'pack.json'),
  JSON.stringify({ ...manifest, preprocessing: { ...manifest.preprocessing, size: 96 } }),
);
const NAMES = manifest.findings.map(({ name }) => name);

const explain = (...call) => hilum('explain', '--json', '--device', 'cpu', '--model', SMALL, ...call);

async function start(data, model = SMALL) {
  const server = await serve(data, '--model', model);
  onTestFinished(() => server.stop());
  const request = (bytes, method) =>
    server.call(`/instances/${sha256(bytes)}/rise`, {
      method: 'POST',
      headers: { ...server.headers, 'content-type': 'application/json' },
      body: JSON.stringify({ method }),
    });
  return {
    ...server,
    request,
    explanation: (bytes) => server.call(`/instances/${sha256(bytes)}/explanation`),
    async rise(method, most = Infinity) {
      const body = Readable.fromWeb((await request(CHEST, method)).body);
      const lines = [];
      for await (const line of createInterface(body)) if (lines.push(JSON.parse(line)) === most) break;
      body.destroy();
      return lines;
    },
  };
}

test('stored images are explained as the command explains them, and never by another pack', async () => {
  const data = files.path('data');
  const first = await start(data);
  for (const bytes of [CHEST, KNEE]) await first.upload('image.dcm', bytes);
  await expect.poll(async () => (await first.get('/status')).waiting, { timeout: 60_000 }).toBe(0);
  const stored = await (await first.explanation(CHEST)).json();
  expect(Object.fromEntries(stored.findings.map(({ name, map }) => [name, peakOf(map)]))).toEqual(
    (await explain(chest)).lines[0].peaks,
  );
  for (const bytes of [KNEE, Buffer.from('unknown')])
    expect([(await first.explanation(bytes)).status, (await first.request(bytes, 'fusion')).status]).toEqual([
      404, 404,
    ]);
  expect((await first.request(CHEST, 'median')).status).toBe(400);

  const [early] = await first.rise('fusion', 1);
  expect(Object.keys(early.maps)).toEqual(NAMES);
  await first.stop();

  // As a data folder is that was written before evidence was kept.
  const folder = await openDataFolder(data);
  await folder.db.deleteFrom('evidence').execute();
  await folder.close();

  const other = await start(data, BUNDLED_PACK);
  expect((await other.explanation(CHEST)).status).toBe(404);
  await other.stop();

  const second = await start(data);
  expect(await (await second.explanation(CHEST)).json()).toEqual(stored);
  const [fusion, average] = await Promise.all([second.rise('fusion'), second.rise('average')]);
  expect(fusion[0].masks).toBeGreaterThanOrEqual(early.masks);
  const last = fusion.at(-1);
  expect([last.masks, average.at(-1).masks]).toEqual([last.total, last.total]);
  expect(average.at(-1).maps).not.toEqual(last.maps);
  expect(await second.rise('fusion')).toEqual([last]);
  // A run that was cancelled and resumed ends where an unbroken one does.
  expect((await explain(chest, '--method', 'rise')).lines[0].peaks).toEqual(mapValues(last.maps, peakOf));

  const cache = riseFolder(data, sha256(CHEST));
  const paths = [cache, ...readdirSync(cache).map((name) => join(cache, name))];
  expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test('hilum explain draws each file under a name of its own, and says why it cannot', async () => {
  mkdirSync(files.path('other'));
  const twin = files.write('other/chest.dcm', CHEST);
  const text = files.write('notes.txt', 'not an image');
  const { code, lines } = await explain(
    chest,
    text,
    knee,
    twin,
    '--finding',
    'PLEURAL thickening',
    '--out',
    files.path('out'),
  );
  expect([code, ...lines.map(({ status }) => status)]).toEqual([
    1,
    'screened',
    'refused',
    'not-screened',
    'screened',
  ]);
  expect(lines[2]).toMatchObject({ peaks: null, reason: expect.stringMatching(/knee/i) });
  expect(Object.keys(lines[0].peaks)).toEqual(['Pleural_Thickening']);
  expect(readdirSync(files.path('out')).sort()).toEqual([
    'chest.dcm.Pleural_Thickening-2.png',
    'chest.dcm.Pleural_Thickening.png',
  ]);
  expect(await sharp(lines[3].pngs.Pleural_Thickening).metadata()).toMatchObject({
    width: SIDE,
    height: SIDE,
    channels: 3,
  });
  expect((await explain(knee, '--method', 'rise')).code).toBe(0);
});

test('hilum explain takes a disc in a ZIP archive as it takes a file', async () => {
  const disc = { DICOMDIR: dicomdir('IM1', 'GONE'), IM1: CHEST, 'viewer.exe': 'a program' };
  const archive = files.write('cd.zip', await zip(disc));
  const { code, lines } = await explain(chest, archive, '--finding', 'Mass', '--out', files.path('disc'));
  expect([code, lines.slice(1)]).toMatchObject([
    1,
    [
      { file: `${archive}/GONE`, status: 'refused' },
      { file: `${archive}/IM1`, peaks: lines[0].peaks },
    ],
  ]);
  expect(readFileSync(lines[2].pngs.Mass).equals(readFileSync(lines[0].pngs.Mass))).toBe(true);
});

test.each([
  ['--finding', 'Gout'],
  ['--method', 'lime'],
  ['--out', chest],
])('hilum explain %s with a wrong value is a wrong call', async (...option) => {
  expect(await explain(chest, ...option)).toMatchObject({ code: 2, stdout: '' });
});

test('pointing counts test boxes only, and takes the usual place from the others', async () => {
  const boxes = files.write(
    'boxes.csv',
    [
      'image,finding,x,y,width,height,split',
      'absent.dcm,Mass,0,0,0.01,0.01,train',
      'chest.dcm,mass,0,0,0.01,0.01,test',
      'chest.dcm,Cardiomegaly,0,0,1,1,test',
      'knee.dcm,Mass,0,0,1,1,test',
    ].join('\n'),
  );
  const { code, lines } = await hilum(
    'evaluate',
    '--json',
    '--device',
    'cpu',
    '--images',
    files.folder,
    '--boxes',
    boxes,
  );
  expect(code).toBe(0);
  expect(lines[0]).toMatchObject({
    notScreened: 1,
    findings: [
      { finding: 'Cardiomegaly', boxes: 1, map: 1, usualPlace: null },
      { finding: 'Mass', boxes: 1, map: 0, usualPlace: 1 },
    ],
    all: { boxes: 2, map: 0.5 },
    outsideCardiomegaly: { boxes: 1, map: 0 },
  });
});

test('a study that was moved to a child has no maps', async () => {
  const server = await start(files.path('child'));
  const { study } = await server.upload('image.dcm', CHEST);
  await expect.poll(async () => (await server.explanation(CHEST)).status, { timeout: 60_000 }).toBe(200);
  await server.call(`/studies/${study}/patient`, {
    method: 'PUT',
    headers: { ...server.headers, 'content-type': 'application/json' },
    body: JSON.stringify({ patientId: 'C', patientName: 'Child', birthDate: '2020-01-01' }),
  });
  expect((await server.explanation(CHEST)).status).toBe(404);
  expect((await server.request(CHEST, 'fusion')).status).toBe(404);
});

test('a map is drawn in square pixels', async () => {
  const flat = await sampleChest()
    .resize(SIDE, SIDE / 2, { fit: 'fill' })
    .raw()
    .toBuffer();
  const file = files.write('tall.dcm', dicom({ Rows: SIDE / 2, PixelAspectRatio: '2\\1', PixelData: flat }));
  const [{ pngs }] = (await explain(file, '--finding', 'Mass', '--out', files.path('square'))).lines;
  expect(await sharp(pngs.Mass).metadata()).toMatchObject({ width: SIDE, height: SIDE });
});
