import { Float16Array } from '@petamoriken/float16';
import { expect, test } from 'vitest';
import { fromHalves, halvesOf } from '../../../models/engine/halves.ts';
import { constant, runOnce } from '../../../models/engine/program.ts';
import * as tf from '../../../models/engine/tf.ts';

const every = new Uint16Array(2 ** 16).map((_, bits) => bits);
const values = Float32Array.from(new Float16Array(every.buffer));
/** At an odd address, as a file may hold them. */
const stored = () =>
  fromHalves([every.length], Uint8Array.from([0, ...new Uint8Array(every.buffer)]).subarray(1));

test('every float16 widens to its value', () => {
  const { data } = stored();
  expect(values.findIndex((value, i) => !Object.is(value, data[i]))).toBe(-1);
});

test('a program takes float16 weights as they are stored', async () => {
  const array = stored();
  const one = { shape: [], data: Float32Array.of(1) };
  const { y } = await runOnce(({ x }) => ({ y: tf.mul(constant(array), x) }), { x: one }, 'cpu');
  expect(values.findIndex((value, i) => !Object.is(value, y.data[i]))).toBe(-1);
  expect(halvesOf(array)).toBeDefined();
});
