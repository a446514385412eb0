import { range } from 'd3-array';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { layers } from '../../../models/cxr/layers.ts';
import { generate, mapValues } from '../../../models/engine/arrays.ts';
import { codesOf } from '../../../models/engine/eight-bit/codes.ts';
import { roundLayer } from '../../../models/engine/eight-bit/filters.ts';
import { compileEightBit, multipliesBytesExactly } from '../../../models/engine/eight-bit/program.ts';
import { survey } from '../../../models/engine/eight-bit/ranges.ts';
import { constant, runOnce } from '../../../models/engine/program.ts';
import { between, seeded } from '../../../models/engine/random.ts';
import * as tf from '../../../models/engine/tf.ts';
import { readSafetensors, writeSafetensors } from '../../../models/packs/safetensors.ts';

const noise = (shape, random, low = -1, high = 1) => generate(shape, () => between(random, low, high));

/** Every arrangement that the rewrite tells apart, with channels of unlike sizes and gains of either sign. */
function smallNetwork(random, width) {
  const weights = {};
  for (const [name, inputs, side] of [
    ['stem', 1, 3],
    ['strided', width, 3],
    ['second', width, 3],
    ['projection', width, 1],
    ['depthwise', 1, 3],
    ['pointwise', width, 1],
    ['last', 1, 3],
    ['unpadded', width, 3],
  ]) {
    const reach = 2 / side / Math.sqrt(inputs);
    weights[`${name}.weight`] = noise([width, inputs, side, side], random, -reach, reach);
    for (const [part, low, high] of [
      ['weight', -1.5, 1.5],
      ['bias', -0.3, 0.3],
      ['running_mean', -0.3, 0.3],
      ['running_var', 0.5, 2],
    ])
      weights[`${name}.norm.${part}`] = noise([width], random, low, high);
  }
  const stored = readSafetensors(
    writeSafetensors(weights, ({ shape }) => (shape.length > 1 ? 'F16' : 'F32')),
  );
  return ({ x }) => {
    const net = layers(mapValues(stored, constant));
    const layer = (name, input, ...rest) => net.norm(`${name}.norm`, net.conv(name, input, ...rest));
    const stem = tf.relu(layer('stem', x));
    const sum = tf.add(layer('second', tf.relu(layer('strided', stem, 2))), layer('projection', stem, 2));
    const separable = tf.add(layer('pointwise', net.depthwise('depthwise', tf.relu(sum))), sum);
    const pooled = tf.maxPool(net.depthwise('last', separable), 3, 1, 1);
    return { y: tf.relu(layer('unpadded', pooled, 1, 0)), sum };
  };
}

const relativeError = (found, exact) =>
  Math.hypot(...found.data.map((value, i) => value - exact.data[i])) / Math.hypot(...exact.data);

describe.skipIf(!(await multipliesBytesExactly()))('on a CPU that multiplies bytes exactly', () => {
  test('8 bits follow float32, and tell an input that leaves their range', () =>
    fc.assert(
      fc.asyncProperty(
        fc.record({
          seed: fc.nat(),
          width: fc.constantFrom(6, 16, 20),
          shape: fc.tuple(
            fc.integer({ min: 1, max: 2 }),
            fc.integer({ min: 11, max: 14 }),
            fc.integer({ min: 11, max: 14 }),
          ),
          kept: fc.integer({ min: 0, max: 3 }),
        }),
        async ({ seed, width, shape, kept }) => {
          const random = seeded('eight bits', seed);
          const [network, shapes] = [smallNetwork(random, width), { x: [...shape, 1] }];
          const sample = (size = 1) => ({ x: noise(shapes.x, random, -size, size) });
          const { ranges } = await survey(
            network,
            shapes,
            range(24).map(() => sample()),
          );
          const program = await compileEightBit(network, shapes, { ranges, kept });
          const input = sample();
          const [{ outputs, clipped }, exact] = [
            await program.run(input),
            await runOnce(network, input, 'cpu'),
          ];
          for (const key of ['y', 'sum']) {
            expect(outputs[key].shape).toEqual(exact[key].shape);
            expect(relativeError(outputs[key], exact[key])).toBeLessThan(0.04);
          }
          expect(relativeError(outputs.y, exact.y)).toBeGreaterThan(1e-4);
          expect(clipped).toBeLessThan(0.04);
          expect((await program.run(sample(6))).clipped).toBeGreaterThan(clipped);
          await program.release();
        },
      ),
      { numRuns: 12, seed: 8 },
    ));
});

test('a rounded filter keeps its mean output, and each weight stays within a step', () =>
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom(0, 1e-9, -2, 300), (seed, gain) => {
      const random = seeded('filter', seed);
      const filter = noise([1, 5, 3, 3], random);
      const [high, mean] = [noise([5], random, 1, 9).data, noise([5], random, 0, 1).data];
      const [code] = codesOf([5], { low: new Float32Array(5), high, mean });
      const layer = { filter, gain: Float32Array.of(gain), shift: Float32Array.of(0.5) };
      const { weights, scales, biases } = roundLayer(layer, code, false);
      const input = (tap) => Math.floor(tap / 9);
      const exact = filter.data.reduce((total, weight, tap) => total + gain * weight * mean[input(tap)], 0.5);
      const rounded = weights.reduce(
        (total, weight, tap) => total + weight * code.means[input(tap)],
        biases[0],
      );
      expect(Math.abs(rounded * scales[0] - exact)).toBeLessThan(scales[0] + 1e-5 * Math.abs(exact));
      filter.data.forEach((weight, tap) =>
        expect(Math.abs(weights[tap] - (gain * weight * code.steps[input(tap)]) / scales[0])).toBeLessThan(1),
      );
    }),
    { seed: 8 },
  ));

test("another network's ranges are refused", () => {
  const some = new Float32Array(4);
  expect(() => codesOf([5], { low: some, high: some, mean: some })).toThrow(/another network/);
});
