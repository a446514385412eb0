import { expect, test } from 'vitest';
import { chooseDevice } from '../../../models/engine/device.ts';

const CPU = { values: [1, -2, 3], milliseconds: 10 };
const withGpu = (gpu) => async (device) => (device === 'cpu' ? CPU : { ...CPU, milliseconds: 1, ...gpu() });
const throwing = (message) => () => {
  throw new Error(message);
};

test.each([
  ['agrees and is faster', () => ({ values: [1, -2, 3.0001] }), 'gpu', /agrees with the CPU/],
  ['is wrong', () => ({ values: [1, -2, 3.1] }), 'cpu', /differs/],
  ['gives NaN', () => ({ values: [1, NaN, 3] }), 'cpu', /differs/],
  ['is slower', () => ({ milliseconds: 50 }), 'cpu', /slower/],
  ['is absent', throwing('Failed to get a WebGPU adapter'), 'cpu', /no GPU was found/],
  ['fails', throwing('device lost'), 'cpu', /failed its self-check.*device lost/],
])('auto, with a GPU that %s', async (_, gpu, device, reason) => {
  expect(await chooseDevice('auto', withGpu(gpu), () => true)).toMatchObject({
    device,
    reason: expect.stringMatching(reason),
  });
});

test('asking for the GPU takes a slow one, but never a wrong one', async () => {
  expect(
    (
      await chooseDevice(
        'gpu',
        withGpu(() => ({ milliseconds: 50 })),
      )
    ).device,
  ).toBe('gpu');
  await expect(
    chooseDevice(
      'gpu',
      withGpu(() => ({ values: [0, 0, 0] })),
    ),
  ).rejects.toThrow(/Cannot use the GPU/);
});

test.each([
  ['auto', 'is absent', throwing('Failed to get a WebGPU adapter'), undefined],
  ['auto', 'is slower', () => ({ milliseconds: 50 }), undefined],
  ['auto', 'is wrong', () => ({ values: [0, 0, 0] }), true],
  ['prefer-gpu', 'is absent', throwing('Failed to get a WebGPU adapter'), true],
  ['prefer-gpu', 'fails', throwing('device lost'), true],
])('%s, with a GPU that %s, says whether the CPU is a fall back', async (request, _, gpu, fellBack) => {
  const choice = await chooseDevice(request, withGpu(gpu), () => true);
  expect([choice.device, choice.fellBack]).toEqual(['cpu', fellBack]);
});

test('asking for the CPU leaves the GPU alone', async () => {
  expect((await chooseDevice('cpu', throwing('touched'))).device).toBe('cpu');
});

test('where the system shows no GPU, only a request for one loads the drivers', async () => {
  const choose = (request) =>
    chooseDevice(
      request,
      withGpu(() => ({})),
      () => false,
    );
  expect(await choose('auto')).toEqual({ device: 'cpu', reason: 'no GPU was found' });
  expect((await choose('gpu')).device).toBe('gpu');
});
