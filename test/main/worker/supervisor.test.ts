import { constants, getPriority } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { supervise } from '../../../main/worker/supervisor.ts';
import { scratch } from '../../samples.ts';

function start(model, deadline, idle) {
  const choices = [];
  const script = join(import.meta.dirname, 'faulty-worker.js');
  const worker = supervise({ model, deadline, idle, script, onDevice: (choice) => choices.push(choice) });
  onTestFinished(() => worker.stop());
  return { worker, choices, screen: (path) => worker.run('screen', path) };
}

test('a file that kills the worker twice is set aside, and those around it go on', async () => {
  const { screen } = start({ device: 'cpu' });
  expect(await Promise.all(['a', 'crash', 'b'].map(screen))).toMatchObject([
    { path: 'a' },
    { status: 'refused', reason: expect.stringMatching(/failed twice.*SIGKILL/) },
    { path: 'b' },
  ]);
});

test('of files that overlap, only the one that kills the worker is set aside', async () => {
  const { worker } = start({ device: 'cpu' });
  expect(
    await Promise.all(['a', 'crash', 'b', 'c'].map((path) => worker.overlap('screen', path))),
  ).toMatchObject([
    { path: 'a' },
    { status: 'refused', reason: expect.stringMatching(/failed twice/) },
    { path: 'b' },
    { path: 'c' },
  ]);
});

test('one crash costs nothing', async () => {
  expect(await start({ device: 'cpu' }).screen(scratch(onTestFinished).path('flaky'))).toMatchObject({
    status: 'screened',
  });
});

test('a job that hangs meets its deadline', async () => {
  const { screen } = start({ device: 'cpu' }, 2500);
  expect((await screen('hang')).reason).toMatch(/more than 2.5 s/);
  expect((await screen('a')).status).toBe('screened');
});

test('a failure on the GPU is tried again on the CPU, and says so', async () => {
  const { screen, choices } = start({ device: 'auto' });
  expect([(await screen('a')).device, (await screen('gpu crash')).device]).toEqual(['gpu', 'cpu']);
  expect(choices.at(-1).reason).toMatch(/the GPU failed/);
});

test('a driver that crashes the self-check leaves the CPU', async () => {
  expect((await start({ pack: 'bad driver', device: 'auto' }).screen('a')).device).toBe('cpu');
});

test("a pack that cannot be loaded is an error, not a file's refusal", async () => {
  await expect(start({ pack: 'damaged', device: 'auto' }).screen('a')).rejects.toThrow('the pack is damaged');
});

test('a background worker runs at low priority, ends when it is idle, and starts again', async () => {
  const { screen } = start({ device: 'cpu' }, undefined, 300);
  const [{ pid }, next] = await Promise.all(['a', 'b'].map(screen));
  expect(next.pid).toBe(pid);
  expect(getPriority(pid)).toBeGreaterThanOrEqual(constants.priority.PRIORITY_BELOW_NORMAL);
  await expect
    .poll(
      () =>
        Promise.resolve(pid)
          .then(getPriority)
          .catch(() => 'ended'),
      { timeout: 30_000 },
    )
    .toBe('ended');
  expect((await screen('c')).status).toBe('screened');
});
