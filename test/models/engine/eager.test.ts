import { expect, test } from 'vitest';
import { chooseDevice } from '../../../models/engine/device.ts';
import { constant } from '../../../models/engine/constants.ts';
import { runEagerly } from '../../../models/engine/eager.ts';
import * as tf from '../../../models/engine/tf.ts';
import { tensorFlowInstalled } from './oracle.ts';

const vector = (...values) => ({ shape: [values.length], data: Float32Array.from(values) });
const held = () => tf.engine().state.numTensors;

test('an eager program takes back what it kept, and holds each constant once', async () => {
  const before = held();
  const factor = vector(2, 3);
  const network = ({ x }) => ({ kept: tf.mul(x, constant(factor)), read: tf.add(x, constant(vector(1, 1))) });
  const program = runEagerly('cpu', network, { x: [2] }, ['kept']);
  const first = await program.run({ x: vector(1, 1) });
  const afterOne = held();
  const second = await program.run({ x: first.kept });
  first.kept.dispose();
  expect(second.read).toEqual(vector(3, 4));
  expect(held()).toBe(afterOne);

  await expect(program.run({ x: vector(1) })).rejects.toThrow('x is [1], not [2]');
  second.kept.dispose();
  await program.release();
  expect(held()).toBe(before);
});

test.skipIf(tensorFlowInstalled)('asking for TensorFlow without it says what to install', () =>
  expect(chooseDevice('tensorflow')).rejects.toThrow(/tfjs-node-gpu, which is not installed.*npm install/),
);
