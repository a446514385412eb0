import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hardwareIn } from '../../../main/doctor/cards.ts';
import { DEADLINE, inWorker } from '../../../main/doctor/check.ts';
import { judge, withoutGpu } from '../../../main/doctor/engines.ts';
import { checkNetwork } from '../../../main/doctor/network.ts';
import { checkPacks } from '../../../main/doctor/packs.ts';
import { spaceCheck } from '../../../main/doctor/storage.ts';
import { BUNDLED_CODING_PACK, BUNDLED_PACK } from '../../../main/locations.ts';
import { Settings } from '../../../main/settings/schema.ts';
import { hilum, serve } from '../../hilum.ts';
import { scratch } from '../../samples.ts';

const statuses = (checks) => Object.fromEntries(checks.map(({ subject, status }) => [subject, status]));

test('with a damaged database, it says so, checks all the rest, and harms nothing', async () => {
  const { folder, write, path } = scratch(onTestFinished);
  const junk = 'This is no database. '.repeat(500);
  write('hilum.db', junk);
  const { code, lines } = await hilum('doctor', '--json', '--data', folder);
  expect([code, statuses(lines)]).toMatchObject([
    1,
    {
      Hilum: 'failed',
      Database: 'failed',
      'Screening pack': 'ok',
      'Coding pack': 'ok',
      'Picture check': 'ok',
      CPU: 'ok',
      Precision: 'ok',
    },
  ]);
  expect(lines.find(({ subject }) => subject === 'Database').advice).toContain('hilum restore');
  expect(lines.find(({ subject }) => subject === 'CPU').found).toMatch(/screens the sample image in \d+ ms/);
  expect(readFileSync(path('hilum.db'), 'utf8')).toBe(junk);
});

test('one changed bit in a pack is found, and named', async () => {
  const pack = scratch(onTestFinished).path('pack');
  cpSync(BUNDLED_PACK, pack, { recursive: true });
  const bytes = readFileSync(join(pack, 'heads.safetensors'));
  bytes[bytes.length - 9] ^= 1;
  writeFileSync(join(pack, 'heads.safetensors'), bytes);
  expect(await checkPacks({ screeningPack: { pack }, codingPack: BUNDLED_CODING_PACK })).toMatchObject([
    { status: 'failed', found: expect.stringContaining('heads.safetensors is damaged') },
    { status: 'ok' },
    { status: 'ok' },
  ]);
});

test('a peer that hangs up and a folder that is missing each fail, with advice', async () => {
  const { folder, path } = scratch(onTestFinished);
  const peer = createServer((socket) => socket.destroy());
  await once(peer.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void peer.close());
  const settings = Settings.parse({
    pacs: { aeTitle: 'PACS', host: '127.0.0.1', port: peer.address().port },
    watchedFolders: [path('gone')],
    destinations: [{ name: 'Out', folder }],
  });
  const checks = await checkNetwork({ settings });
  expect(statuses(checks)).toEqual({
    'Peer PACS': 'failed',
    'Watched folder': 'failed',
    'Destination Out': 'ok',
  });
  expect(checks[0].advice).toContain('that it knows HILUM');
});

test("ONNX Runtime's log still lists the hardware, and a card in it is named", async () => {
  let log;
  await inWorker(
    (worker) => worker.ask('discover', null, DEADLINE),
    undefined,
    (lines) => (log = text(lines)),
  );
  expect(hardwareIn(await log).map(({ kind }) => kind)).toContain('CPU');
  const line = (rest) =>
    `[I:x] Discovered OrtHardwareDevice {vendor_id:0x10de, device_id:0x2684, ${rest}}\r\n`;
  const wide = Buffer.from(
    line('vendor:N, Inc., type:1, metadata: [Description=Big Card, Discrete=1, ]'),
    'utf16le',
  );
  expect(hardwareIn(line('vendor:, type:1, metadata: [card_idx=0, ]') + wide)).toEqual([
    { kind: 'GPU', name: 'NVIDIA (10de:2684)' },
    { kind: 'GPU', name: 'Big Card (10de:2684)' },
  ]);
});

const measured = (error, probability, milliseconds = 9) => ({
  error,
  screening: { milliseconds, probabilities: [0.1, probability] },
});

test.each([
  [measured(1e-6, 0.5001), 'ok', /in 9 ms\.$/],
  [measured(1e-6, 0.5, 99), 'ok', /slower than the CPU/],
  [measured(0.1, 0.5), 'failed', /self-check is off/],
  [measured(NaN, 0.5), 'failed', /self-check is off/],
  [measured(0, 0.6), 'failed', /differ from the CPU's/],
  [measured(0, NaN), 'failed', /differ from the CPU's/],
  [{ error: 0, screening: 'out of memory' }, 'failed', /out of memory/],
  ['the worker ended with SIGSEGV', 'failed', /SIGSEGV/],
])('a GPU that gives %j is %s', (gpu, status, found) => {
  expect(judge('GPU', 'gpu', gpu, measured(0, 0.5, 20))).toMatchObject({
    status,
    found: expect.stringMatching(found),
  });
});

test('a missing GPU and a filling disk grow from no fault to a failure', () => {
  const [usual, wanted] = [{}, { devices: { training: 'gpu' } }].map((each) => Settings.parse(each));
  const gpus = [withoutGpu(0, usual), withoutGpu(1, usual), withoutGpu(0, wanted)];
  for (const checks of [gpus, [50e9, 5e9, 5e8].map((free) => spaceCheck(free, 1e12))])
    expect(checks.map(({ status }) => status)).toEqual(['ok', 'warning', 'failed']);
});

test('a service is set up from the command line, and a wrong value changes nothing', async () => {
  const { folder, write } = scratch(onTestFinished);
  const settings = (...call) => hilum('settings', ...call, '--data', folder);
  const saved = await settings('set', 'receiver.port=11113', 'triage.urgent=["Fracture"]');
  expect([saved.code, saved.stderr]).toEqual([0, expect.stringContaining('does not look for Fracture')]);
  const wrong = await settings('set', 'receiver.port=104', 'devices.screening=tpu');
  expect([wrong.code, wrong.stderr]).toEqual([2, 'hilum: devices.screening: Give auto, cpu or gpu.\n']);
  expect((await settings('show', 'receiver.port', '--json')).lines).toMatchObject([{ value: 11_113 }]);
  write('settings.json', '{"receiver": {"port": 0}}');
  expect(await settings('check', '--json')).toMatchObject({
    code: 1,
    lines: [{ reason: expect.stringContaining('receiver.port: Give a whole number') }],
  });
});

// Only Linux can be told to see no GPU.
test.runIf(process.platform === 'linux')(
  'a GPU that was chosen and is not there is a warning, and screening goes on',
  async () => {
    const { folder, write, path } = scratch(onTestFinished);
    write('settings.json', '{"devices": {"screening": "gpu"}}');
    vi.stubEnv('VK_DRIVER_FILES', path('none.json'));
    const server = await serve(folder, '--device', 'auto').finally(() => vi.unstubAllEnvs());
    onTestFinished(() => server.stop());
    await server.post('/sample', {});
    await expect
      .poll(() => server.get('/status'), { timeout: 30_000 })
      .toMatchObject({
        device: { device: 'cpu', fellBack: true },
        warnings: [expect.stringContaining('fallen back to the CPU: no GPU was found')],
        studies: 1,
        waiting: 0,
      });
    expect(await server.get('/doctor/state')).toContainEqual(expect.objectContaining({ status: 'failed' }));
  },
);
