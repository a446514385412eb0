import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { expect, onTestFinished, test } from 'vitest';
import { BUNDLED_PACK } from '../../../main/locations.ts';
import { sha256 } from '../../../models/packs/folder.ts';
import { hilum, serve } from '../../hilum.ts';
import { CHEST, dicom, scratch, SIDE } from '../../samples.ts';

async function start(data = scratch(onTestFinished).path('data'), ...options) {
  const server = await serve(data, ...options);
  onTestFinished(() => server.stop('SIGKILL'));
  const settled = () =>
    expect.poll(async () => (await server.get('/status')).waiting, { timeout: 60_000 }).toBe(0);
  return { ...server, data, settled };
}

test('a study is kept byte for byte, screened as the command line screens it, and shown as the model saw it', async () => {
  const server = await start();
  const { study } = await server.upload('chest.dcm', dicom());
  expect(await server.get(`/studies/${study}/screening`)).toEqual({ waiting: false, fault: null });
  const { findings, instances, ...identity } = await server.get(`/studies/${study}`);
  expect(identity).toMatchObject({
    status: 'screened',
    patientName: 'Example^Ada',
    patientId: 'P1',
    age: 61,
    date: '2026-03-14',
  });

  const hash = sha256(dicom());
  const stored = join(server.data, 'files', hash.slice(0, 2), hash);
  expect(readFileSync(stored).equals(dicom())).toBe(true);
  const [direct] = (await hilum('screen', '--json', '--device', 'cpu', stored)).lines;
  expect(findings.map(({ name, probability }) => [name, probability])).toEqual(
    Object.entries(direct.findings),
  );
  expect(instances).toMatchObject([{ hash, fileName: 'chest.dcm', pack: direct.pack }]);

  const pixels = await server.call(`/instances/${hash}/pixels`);
  expect(pixels.headers.get('image-width')).toBe(String(SIDE));
  expect(Buffer.from(await pixels.arrayBuffer()).equals(CHEST)).toBe(true);
  expect(await server.upload('again.dcm', dicom())).toEqual({ status: 'repeated', study });

  if (process.platform !== 'win32')
    for (const path of [server.data, stored, join(server.data, 'hilum.db'), join(server.data, 'address')])
      expect(statSync(path).mode & 0o077, path).toBe(0);
  expect(await server.stop()).toBe(0);
  expect(await server.log).not.toMatch(/Example|P1|chest\.dcm/);
});

test('bad files are refused with the cause, and the rest go on', async () => {
  const server = await start();
  expect(await server.upload('notes.txt', 'hello')).toEqual({
    status: 'refused',
    reason: expect.stringMatching(/not DICOM/),
  });
  await server.upload('short.dcm', dicom({ StudyInstanceUID: '2', Rows: SIDE + 1 }));
  await server.upload('knee.dcm', dicom({ StudyInstanceUID: '3', BodyPartExamined: 'KNEE' }));
  await server.upload('good.dcm', dicom());
  await server.settled();
  const instances = (await server.get('/studies')).map(({ instances: [{ fileName, status, reason }] }) => [
    fileName,
    status,
    reason,
  ]);
  expect(instances).toEqual([
    ['good.dcm', 'screened', null],
    ['knee.dcm', 'not-screened', expect.stringMatching(/KNEE/)],
    ['short.dcm', 'refused', expect.stringMatching(/fewer pixels/)],
  ]);
});

test('every acknowledged study survives a kill, and its screening finishes after the restart', async () => {
  const first = await start();
  for (const index of range(12))
    await first.upload('a.dcm', dicom({ StudyInstanceUID: `2.25.${index}` }), '&bulk=true');
  await first.stop('SIGKILL');
  const second = await start(first.data);
  await second.settled();
  expect((await second.get('/studies')).map(({ status }) => status)).toEqual(Array(12).fill('screened'));
});

test('a damaged pack stops screening visibly, and loses nothing', async () => {
  const { path, write } = scratch(onTestFinished);
  cpSync(BUNDLED_PACK, path('pack'), { recursive: true });
  write('pack/heads.safetensors', 'damaged');
  const server = await start(path('data'), '--model', path('pack'));
  const { study } = await server.upload('a.dcm', dicom());
  const fault = expect.stringMatching(/damaged/);
  expect(await server.get(`/studies/${study}/screening`)).toEqual({ waiting: true, fault });
  expect(await server.get('/status')).toMatchObject({ waiting: 1, fault });
  cpSync(BUNDLED_PACK, path('pack'), { recursive: true });
  await server.settled();
  expect((await server.get('/status')).fault).toBeNull();
});

test('a data folder has one owner, to which a window can attach', async () => {
  const { data, url } = await start();
  expect(await hilum('serve', '--data', data)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/already running/),
  });
  expect(await hilum('serve', '--json', '--attach', '--data', data)).toMatchObject({
    code: 0,
    lines: [{ url }],
  });
});
