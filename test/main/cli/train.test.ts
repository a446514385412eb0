import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { showProgress } from '../../../main/cli/progress.ts';
import { BUNDLED_PACK } from '../../../main/locations.ts';
import { multipliesBytesExactly } from '../../../models/engine/eight-bit/program.ts';
import { hilum, start } from '../../hilum.ts';
import { scratch } from '../../samples.ts';
import { makeSet, SIDE } from './spots.ts';

const EXACT_BYTES = await multipliesBytesExactly();

const place = scratch(afterAll);
const { folder, path, write } = place;

const train = await makeSet(place, 'train', 120);
const heldOut = await makeSet(place, 'test', 60);
write('train.csv', `${readFileSync(train.labels, 'utf8')}\nlost.png,Spot,lost`);

const call = (out, ...settings) => [
  ...[
    'train',
    'cxr',
    '--json',
    '--device',
    'cpu',
    '--images',
    folder,
    '--labels',
    train.labels,
    '--boxes',
    train.boxes,
  ],
  ...[
    '--start',
    BUNDLED_PACK,
    '--out',
    path(out),
    '--set',
    `preprocessing.size=${SIDE}`,
    'validationShare=0.25',
  ],
  ...['trunk.epochs=4', 'trunk.batch=16', 'members.cycles=2', 'fusion.steps=16', ...settings],
];
const manifestOf = (out) => JSON.parse(readFileSync(path(`${out}/pack.json`), 'utf8'));

let unbroken;
beforeAll(async () => (unbroken = await hilum(...call('whole'))), 300_000);

test('training names the image that it left out, records how the pack was made, and cleans up', () => {
  expect(unbroken).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/lost\.png: There is no such file/),
  });
  const { provenance, validation, members } = manifestOf('whole');
  expect(provenance).toMatchObject({
    start: { source: expect.stringMatching(/^chest@/) },
    labels: { file: 'train.csv' },
    recipe: { trunk: { epochs: 4 } },
  });
  expect(JSON.stringify(provenance)).not.toContain(folder);
  expect([provenance.training.patients, validation.patients, members.length]).toEqual([45, 15, 8]);
  expect(existsSync(path('whole.partial'))).toBe(false);
  expect(unbroken.stderr.includes('Trying 8 bits')).toBe(EXACT_BYTES);
});

test('the pack finds the spot in new patients, and not the finding that leaves no mark', async () => {
  const options = [
    '--device',
    'cpu',
    '--model',
    path('whole'),
    '--images',
    folder,
    '--labels',
    heldOut.labels,
  ];
  const { code, lines } = await hilum('evaluate', '--json', ...options);
  const [spot, unseen] = lines[0].findings;
  expect([code, spot.finding, unseen.finding]).toEqual([0, 'Spot', 'Unseen']);
  for (const method of ['member', 'average', 'fusion']) expect(spot.auc[method].value).toBeGreaterThan(0.9);
  expect(unseen.auc.fusion.low).toBeLessThan(0.55);
  expect((await hilum('evaluate', ...options)).stdout).toMatch(
    new RegExp(`Spot +${spot.positives}( +[\\d.]+ \\([\\d.]+ to [\\d.]+\\)){3}`),
  );
});

test(
  'a killed run resumes to the very same weights, and only with the same settings',
  { timeout: 300_000 },
  async () => {
    const child = start(...call('broken'), '--checkpoint', '0');
    await expect
      .poll(() => existsSync(path('broken.partial/checkpoint.safetensors')), { timeout: 120_000 })
      .toBe(true);
    child.kill('SIGKILL');
    await once(child, 'exit');

    expect((await hilum(...call('broken', 'trunk.rate=0.5'))).stderr).toMatch(
      /unfinished run on other data or settings/,
    );
    const { stderr } = await hilum(...call('broken'));
    expect(Number(/Training the trunk: (\d+) of 24/.exec(stderr)[1])).toBeGreaterThan(1);
    const checksums = ({ trunks, weights }) => [trunks, weights];
    expect(checksums(manifestOf('broken'))).toEqual(checksums(manifestOf('whole')));
  },
);

test('a finished pack is never overwritten, and a wrong setting is named', async () => {
  expect((await hilum(...call('whole'))).stderr).toMatch(/already holds a pack/);
  expect(await hilum(...call('other', 'trunk.epoch=3'))).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/"epoch"/),
  });
});

test('time left comes from the pace of this run alone', () => {
  const lines = [];
  const times = [50_000, 55_000, 70_000];
  const report = showProgress({ write: (line) => lines.push(line) }, () => times.shift());
  for (const done of [400, 405, 420]) report({ stage: 'Training', done, total: 1020, loss: 0.25 });
  expect(lines).toEqual([
    'Training: 400 of 1020, loss 0.2500\n',
    'Training: 420 of 1020, loss 0.2500, 10 min left\n',
  ]);
});
