import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { runOnce } from '../../../models/engine/program.ts';
import * as tf from '../../../models/engine/tf.ts';
import { KERNELS, trace } from '../../../models/engine/trace.ts';
import { DEVICE, expectTraceAgrees, noise } from './oracle.ts';

const spies = Object.keys(KERNELS).map((name) => [name, vi.spyOn(KERNELS, name)]);
const used = new Set();

const side = fc.integer({ min: 1, max: 4 });
const shapes = (minLength = 0) => fc.array(side, { minLength, maxLength: 4 });
const axesOf = (shape) => [...shape.keys()];
const orderFor = (shape) => fc.shuffledSubarray(axesOf(shape), { minLength: shape.length });

/**
 * Checks `op` and its gradient with respect to every operand. Each operand reaches it through a random
 * transpose, so that kernels meet every layout.
 */
function holds(cases, { range = [-1, 1], coarse = false, gradient = true } = {}) {
  const withLayouts = cases.chain((each) =>
    fc.tuple(fc.constant(each), fc.tuple(...each.shapes.map(orderFor)), fc.nat()),
  );
  return fc.assert(
    fc.asyncProperty(withLayouts, async ([{ shapes, op }, orders, seed]) => {
      const inputs = shapes.map((shape, i) => {
        const array = noise(
          axesOf(shape).map((axis) => shape[orders[i].indexOf(axis)]),
          seed + i,
          ...range,
        );
        return coarse ? { ...array, data: array.data.map((value) => Math.round(2 * value)) } : array;
      });
      const apply = (...operands) => op(...operands.map((operand, i) => tf.transpose(operand, orders[i])));
      await expectTraceAgrees(
        (named) => {
          const operands = Object.values(named);
          const value = apply(...operands);
          if (!gradient) return { value };
          const weights = tf.tensor(noise(value.shape, seed + 9).data, value.shape);
          return { value, ...tf.grads(apply)(operands, weights) };
        },
        { ...inputs },
      );
      for (const [name, spy] of spies) if (spy.mock.calls.length > 0) used.add(name);
      vi.clearAllMocks();
    }),
  );
}

const unary = (op, minRank = 0) => shapes(minRank).map((shape) => ({ shapes: [shape], op }));

const broadcasting = (op) =>
  shapes().chain((shape) => {
    const part = fc
      .tuple(fc.nat(shape.length), fc.tuple(...shape.map((length) => fc.constantFrom(length, length, 1))))
      .map(([dropped, lengths]) => lengths.slice(dropped));
    return fc.tuple(part, part).map((shapes) => ({ shapes, op }));
  });

describe('a traced kernel and its gradient agree with eager TensorFlow.js', () => {
  test.each(['exp', 'neg', 'relu', 'sigmoid', 'tanh', 'square', 'softplus', 'clone'])('%s', (name) =>
    holds(unary(tf[name]), { range: [-3, 3] }),
  );
  test.each(['log', 'sqrt'])('%s', (name) => holds(unary(tf[name]), { range: [0.2, 4] }));
  // Only batch norm takes it, whose gradient is in closed form.
  test('rsqrt', () => holds(unary(tf.rsqrt), { range: [0.2, 4], gradient: false }));
  test('softplus, far from zero', () => holds(unary(tf.softplus), { range: [-200, 200] }));
  test('relu, at zero', () => holds(unary(tf.relu), { coarse: true }));
  test.each(['add', 'sub', 'mul'])('%s', (name) => holds(broadcasting(tf[name])));
  test('div', () => holds(broadcasting(tf.div), { range: [0.5, 2] }));
  test('logSoftmax', () => holds(unary(tf.logSoftmax, 1)));

  const reducing = (name) =>
    shapes(1).chain((shape) =>
      fc
        .tuple(fc.subarray(axesOf(shape), { minLength: 1 }), fc.boolean())
        .map(([axes, keep]) => ({ shapes: [shape], op: (x) => tf[name](x, axes, keep) })),
    );
  test.each(['sum', 'mean', 'max'])('%s', (name) => holds(reducing(name)));
  test('logSumExp', () => holds(reducing('logSumExp'), { gradient: false }));

  test('reshape', () =>
    holds(
      shapes().chain((shape) =>
        fc
          .oneof(
            orderFor([...shape, 1]).map((order) => order.map((axis) => [...shape, 1][axis])),
            fc.constant(shape.filter((length) => length > 1)),
            fc.constant([-1]),
          )
          .map((to) => ({ shapes: [shape], op: (x) => tf.reshape(x, to) })),
      ),
    ));

  test('slice', () =>
    holds(
      shapes(1).chain((shape) =>
        fc
          .tuple(
            ...shape.map((length) =>
              fc
                .nat(length - 1)
                .chain((from) => fc.tuple(fc.constant(from), fc.integer({ min: 1, max: length - from }))),
            ),
          )
          .map((spans) => ({
            shapes: [shape],
            op: (x) =>
              tf.slice(
                x,
                spans.map(([from]) => from),
                spans.map(([, size]) => size),
              ),
          })),
      ),
    ));

  test('pad', () =>
    holds(
      shapes(1).chain((shape) =>
        fc
          .tuple(...shape.map(() => fc.tuple(fc.nat(2), fc.nat(2))))
          .map((paddings) => ({ shapes: [shape], op: (x) => tf.pad(x, paddings, 0.5) })),
      ),
    ));

  test('concat, whose gradient is split', () =>
    holds(
      shapes(1).chain((shape) =>
        fc
          .tuple(fc.nat(shape.length - 1), fc.array(side, { minLength: 1, maxLength: 3 }))
          .map(([axis, lengths]) => ({
            shapes: lengths.map((length) => shape.with(axis, length)),
            op: (...parts) => tf.concat(parts, axis),
          })),
      ),
    ));

  test('matMul', () =>
    holds(
      fc
        .tuple(fc.array(side, { maxLength: 2 }), side, side, side, fc.boolean(), fc.boolean())
        .map(([batch, m, k, n, flipA, flipB]) => ({
          shapes: [
            [...batch, ...(flipA ? [k, m] : [m, k])],
            [...batch, ...(flipB ? [n, k] : [k, n])],
          ],
          op: (a, b) => tf.matMul(a, b, flipA, flipB),
        })),
    ));

  const length = fc.integer({ min: 3, max: 8 });
  const upToThree = fc.integer({ min: 1, max: 3 });
  const images = fc.tuple(upToThree, length, length, upToThree);
  const pair = fc.oneof(
    fc.tuple(upToThree, upToThree),
    upToThree.map((n) => [n, n]),
  );

  test('conv2d', () =>
    holds(
      fc
        .tuple(images, pair, side, pair, fc.constantFrom('same', 'valid', 0, 1, 2))
        .filter(
          ([, window, , strides, pad]) =>
            isNaN(pad) || (window[0] === window[1] && strides[0] === strides[1]),
        )
        .map(([image, window, outputs, strides, pad]) => ({
          shapes: [image, [...window, image[3], outputs]],
          op: (x, filter) => tf.conv2d(x, filter, strides, pad),
        })),
    ));

  const wide = fc.integer({ min: 3, max: 13 });
  const threeByThree = (filterShape, op) =>
    fc
      .tuple(upToThree, wide, wide, upToThree, fc.constantFrom('same', 'valid', 1, 2))
      .map(([batch, height, width, channels, pad]) => ({
        shapes: [[batch, height, width, channels], filterShape(channels)],
        op: (x, filter) => op(x, filter, 1, pad),
      }));
  test('conv2d, in tiles of every size', () => holds(threeByThree((inputs) => [3, 3, inputs, 2], tf.conv2d)));
  test('depthwiseConv2d', () => holds(threeByThree((inputs) => [3, 3, inputs, 1], tf.depthwiseConv2d)));

  test('depthwiseConv2d, with planes that fill whole blocks', () =>
    holds(
      fc
        .tuple(fc.constantFrom([2, 8], [4, 12], [1, 32]), wide, wide, fc.constantFrom('same', 'valid', 2))
        .map(([[batch, channels], height, width, pad]) => ({
          shapes: [
            [batch, height, width, channels],
            [3, 3, channels, 1],
          ],
          op: (x, filter) => tf.depthwiseConv2d(x, filter, 1, pad),
        })),
    ));

  test.each(['conv2d', 'depthwiseConv2d'])('%s, with a constant filter', (name) =>
    holds(
      images.map((image) => {
        const { data, shape } = noise([3, 3, image[3], 1], 1);
        return { shapes: [image], op: (x) => tf[name](x, tf.tensor(data, shape), 1, 'same') };
      }),
    ),
  );

  test('batchNorm', () =>
    holds(
      images.map((image) => ({
        shapes: [image, ...Array(4).fill([image[3]])],
        op: (...operands) => tf.batchNorm(...operands, 0.1),
      })),
      { range: [0.5, 1] },
    ));

  test('avgPool', () =>
    holds(
      fc.tuple(images, pair, pair).map(([image, window, strides]) => ({
        shapes: [image],
        op: (x) => tf.avgPool(x, window, strides, 'valid'),
      })),
    ));

  test.each([
    ['maxPool', (x) => tf.maxPool(x, 3, 2, 1)],
    ['avgPool', (x) => tf.avgPool(x, 2, 2, 'valid')],
  ])('%s, in the layout of training', (_, op) =>
    expectTraceAgrees(({ x }) => ({ y: op(tf.transpose(x, [2, 0, 1, 3])) }), { x: noise([7, 6, 2, 3], 1) }),
  );

  test.each([1, 2])(
    'conv2d at stride %d, on so many pixels that the filter gradient is summed in parts',
    (stride) =>
      expectTraceAgrees(
        ({ x, filter }) => ({
          gradient: tf.grad((w) => tf.mean(tf.square(tf.conv2d(x, w, stride, 1))))(filter),
        }),
        { x: noise([3, 80, 76, 2], 1), filter: noise([3, 3, 2, 3], 2) },
      ),
  );

  const pooling = fc
    .tuple(images, fc.integer({ min: 2, max: 3 }), upToThree, fc.constantFrom('same', 'valid', 0, 1))
    .map(([image, window, stride, pad]) => ({
      shapes: [image],
      op: (x) => tf.maxPool(x, window, stride, pad),
    }));
  test('maxPool', () => holds(pooling));
  test('maxPool, with ties', () => holds(pooling, { coarse: true }));

  test('kernels that meet a value which is only broadcast', () =>
    holds(
      shapes(1).chain((shape) =>
        fc
          .constantFrom(
            tf.exp,
            tf.sum,
            (x) => tf.reshape(x, [-1]),
            (x) => tf.concat([x, x]),
            (x) => tf.reshape(x, [1, ...x.shape]),
          )
          .map((next) => ({ shapes: [shape.with(0, 1)], op: (x) => next(tf.mul(x, tf.ones(shape))) })),
      ),
    ));

  test('and those tests have used every kernel', () => {
    expect([...used].sort()).toEqual(Object.keys(KERNELS).sort());
  });
});

describe('tracing', () => {
  test("keeps the ones in a mean's gradient out of the graph", () => {
    const { model, externalData } = trace(({ x }) => ({ dx: tf.grad((y) => tf.mean(tf.square(y)))(x) }), {
      x: [1000, 1000],
    });
    expect(model.length).toBeLessThan(2000);
    expect(externalData).toEqual([]);
  });

  test('transposes only at the ends of a chain of convolutions', () => {
    const { data, shape } = noise([2, 2, 3, 3], 1);
    const layer = (x) =>
      tf.relu(
        tf.add(tf.conv2d(x, tf.transpose(tf.tensor(data, shape), [2, 3, 1, 0]), 1, 1), tf.tensor([1, 2])),
      );
    const { model } = trace(({ x }) => ({ y: layer(layer(layer(x))) }), { x: [2, 5, 5, 2] });
    expect(
      Buffer.from(model)
        .toString('latin1')
        .match(/Transpose(?!_)/g),
    ).toHaveLength(2);
  });

  test('gives a result under each of its names, and an input as it came', () =>
    expectTraceAgrees(
      ({ x }) => {
        const y = tf.exp(x);
        return { x: tf.clone(x), y, again: tf.clone(y), onward: tf.neg(y) };
      },
      { x: noise([3], 1) },
    ));

  test('names what it cannot do, and works again afterwards', async () => {
    const x = noise([2], 1);
    await expect(runOnce(({ x }) => ({ y: tf.sin(x) }), { x }, DEVICE)).rejects.toThrow(/Sin/);
    await expect(runOnce(({ x }) => ({ y: tf.scalar(x.dataSync()[0]) }), { x }, DEVICE)).rejects.toThrow(
      /cannot read/,
    );
    await expectTraceAgrees(({ x }) => ({ y: tf.exp(x) }), { x });
  });
});
