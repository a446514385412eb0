// TensorFlow against the traced engine. with-tensorflow.sh builds it where it is not installed.
import { describe, expect, test } from 'vitest';
import { ARCHITECTURE_NAMES } from '../../models/cxr/architectures/table.ts';
import { createOptimiser, initialState } from '../../models/engine/adam.ts';
import { isStatistic, layers } from '../../models/cxr/layers.ts';
import { chooseDevice } from '../../models/engine/device.ts';
import * as tf from '../../models/engine/tf.ts';
import { hilum, logitGap } from '../hilum.ts';
import { logitsOf, seededNetwork } from '../models/cxr/seeded-networks.ts';
import { expectClose, gap, noise, tensorFlowInstalled } from '../models/engine/oracle.ts';

describe.skipIf(!tensorFlowInstalled)('TensorFlow agrees with the traced engine', () => {
  test.each(ARCHITECTURE_NAMES)("on %s's logits", async (name) => {
    const network = seededNetwork(name);
    const { device } = await chooseDevice('tensorflow');
    const difference = gap(await logitsOf(network, device), await logitsOf(network, 'cpu'));
    console.log(`${name}: largest difference in logit ${difference}`);
    expect(difference).toBeLessThan(1e-3);
  });

  test('on training steps through every kind of layer, and leaves no tensor behind', async () => {
    const weights = {
      'first.weight': noise([4, 2, 7, 7], 1),
      'each.weight': noise([4, 1, 3, 3], 2),
      'more.weight': noise([3, 4, 3, 3], 3),
      ...Object.fromEntries(
        ['weight', 'bias', 'running_mean', 'running_var'].map((part) => [
          `norm.${part}`,
          noise([7], part, 0.5, 1),
        ]),
      ),
    };
    const batch = { images: noise([3, 33, 40, 2], 4) };
    const objective = {
      batchShapes: { images: batch.images.shape },
      decay: 0.1,
      loss(current, { images }) {
        const net = layers(current, () => true);
        const x = net.depthwise('each', tf.maxPool(net.conv('first', images, 2), 3, 2, 1));
        const y = tf.avgPool(tf.relu(net.norm('norm', net.join(x, net.conv('more', x)))), 2, 2, 'valid');
        return { loss: tf.mean(tf.softplus(tf.square(y))), updates: net.statistics };
      },
    };
    async function train(device) {
      const optimiser = await createOptimiser(
        objective,
        initialState(weights, (name) => !isStatistic(name)),
        device,
      );
      for (let step = 0; step < 5; step++) await optimiser.step(batch, step, 0.01);
      return optimiser.read().finally(() => optimiser.release());
    }
    const traced = await train('cpu');
    const before = tf.engine().state.numTensors;
    const eager = await train('tensorflow');
    expect(tf.engine().state.numTensors).toBe(before);
    // Running variances here are in the hundreds.
    expectClose(eager, traced, 1e-3);
  });

  test('on a study, from the command line', async () => {
    const screen = (...options) => hilum('screen', '--json', 'assets/samples/mean-chest.png', ...options);
    const [eager, traced] = [await screen('--engine', 'tensorflow'), await screen('--precision', 'float32')];
    expect(eager.stderr).toMatch(/tensorflow.*it was asked for/i);
    expect(logitGap(eager.lines[0], traced.lines[0])).toBeLessThan(1e-3);
  });
});
