import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { keepingRoutes } from '../../../main/api/keeping-routes.ts';
import { startTuning } from '../../../main/tuning/service.ts';
import { scratch } from '../../samples.ts';

const files = scratch(afterAll);
const seen = vi.hoisted(() => []);
const note = vi.hoisted(() => (event) => seen.at(-1) === event || seen.push(event));

// A run that reads images until it is halted.
vi.mock('../../../main/tuning/preparation.ts', () => ({
  planFor: async () => ({ obstacle: null }),
  async prepare(_workshop, _order, _device, report) {
    for (; ; await sleep(1)) {
      note('tuning');
      report({});
    }
  },
}));

async function open(name) {
  seen.length = 0;
  const site = {
    folder: { path: files.path(name) },
    settings: { current: () => ({ devices: {} }) },
    onChange() {},
  };
  const tuning = await startTuning(site, { live: () => ({ id: 'live' }) }, { device: 'cpu' });
  onTestFinished(() => tuning.stop());
  async function deletePatient() {
    note('deleting');
    await sleep(50);
    return note('deleted');
  }
  const remove = () =>
    keepingRoutes({ keeper: { deletePatient }, tuning }).request('/patients/deletions', {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify({ records: [randomUUID()] }),
    });
  return { tuning, remove, start: () => tuning.start({ kind: 'screening', device: 'cpu' }) };
}
const until = (event) => vi.waitFor(() => expect(seen.at(-1)).toBe(event), { interval: 1 });

test('fine-tuning rests through each of two deletions that are asked for at once, and then goes on', async () => {
  const { remove, start } = await open('running');
  await start();
  await until('tuning');
  await Promise.all([remove(), remove()]);
  await until('tuning');
  expect(seen.join(' ')).toMatch(/^tuning (deleting deleted (tuning ?)?){2}$/);
});

test('a run that is started or resumed during a deletion waits for its end', async () => {
  const { tuning, remove, start } = await open('started');
  for (const begin of [start, tuning.resume]) {
    seen.length = 0;
    const removed = remove();
    await until('deleting');
    await Promise.all([begin(), removed]);
    await until('tuning');
    expect(seen).toEqual(['deleting', 'deleted', 'tuning']);
    await tuning.pause();
  }
});
