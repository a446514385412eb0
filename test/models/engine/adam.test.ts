import { expect, test } from 'vitest';
import { crossEntropy, isStatistic, layers, linear } from '../../../models/cxr/layers.ts';
import { adamStep, createOptimiser, initialState, weightsOf } from '../../../models/engine/adam.ts';
import { under, within, zeros } from '../../../models/engine/arrays.ts';
import * as tf from '../../../models/engine/tf.ts';
import { DEVICE, eager, expectClose, gap, noise } from './oracle.ts';

const weights = {
  'conv.weight': noise([4, 2, 3, 3], 1),
  'norm.weight': noise([4], 2, 0.5, 1.5),
  'norm.bias': noise([4], 3),
  'norm.running_mean': zeros([4]),
  'norm.running_var': noise([4], 4, 0.5, 1.5),
  'head.weight': noise([3, 4], 5),
  'head.bias': zeros([3]),
};
const start = initialState(weights, (name) => !isStatistic(name));
const batch = { images: noise([5, 6, 6, 2], 6), labels: noise([5, 3], 7, 0, 1) };
const objective = {
  batchShapes: { images: batch.images.shape, labels: batch.labels.shape },
  decay: 0.1,
  loss(weights, { images, labels }) {
    const net = layers(weights, () => true);
    const features = tf.mean(tf.relu(net.norm('norm', net.conv('conv', images, 2))), [1, 2]);
    return {
      loss: tf.mean(crossEntropy(linear(weights, 'head', features), labels)),
      updates: net.statistics,
    };
  },
};

test('traced training steps agree with eager ones, running statistics included', async () => {
  const optimiser = await createOptimiser(objective, start, DEVICE);
  let state = start;
  for (let step = 0; step < 5; step++) {
    await optimiser.step(batch, step, 0.01);
    const schedule = {
      shape: [3],
      data: Float32Array.of(0.01, 1 - 0.9 ** (step + 1), 1 - 0.999 ** (step + 1)),
    };
    state = await eager(
      (inputs) => adamStep(objective, within('state', inputs), inputs, inputs.schedule).state,
      {
        ...under('state', state),
        ...batch,
        schedule,
      },
    );
  }
  expectClose(await optimiser.read(), state);
  expect(gap(weightsOf(state)['norm.running_mean'].data, [0, 0, 0, 0])).toBeGreaterThan(0.001);
});

test('a step is AdamW as Loshchilov and Hutter give it', async () => {
  const quartic = {
    batchShapes: {},
    decay: 0.5,
    loss: ({ w }) => ({ loss: tf.sum(tf.square(tf.square(w))) }),
  };
  const optimiser = await createOptimiser(
    quartic,
    initialState({ w: { shape: [1, 1], data: Float32Array.of(2) } }),
    DEVICE,
  );
  let [w, m, v] = [2, 0, 0];
  for (let t = 1; t <= 20; t++) {
    expect(await optimiser.step({}, t - 1, 0.05)).toBeCloseTo(w ** 4, 3);
    const g = 4 * w ** 3;
    [m, v] = [0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g];
    w -= 0.05 * (m / (1 - 0.9 ** t) / (Math.sqrt(v / (1 - 0.999 ** t)) + 1e-8) + 0.5 * w);
  }
});

test('training stops when the loss is no longer a number', async () => {
  const optimiser = await createOptimiser(objective, start, DEVICE);
  const labels = { ...batch.labels, data: batch.labels.data.map(() => NaN) };
  await expect(optimiser.step({ ...batch, labels }, 0, 0.01)).rejects.toThrow(/diverged/);
});
