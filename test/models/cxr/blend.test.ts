import { expect, test } from 'vitest';
import { blended } from '../../../models/cxr/training/trunk.ts';

const array = (...values) => ({ shape: [values.length], data: Float32Array.from(values) });

test('a blend moves the weights that were there at the start part of the way back, and no others', () => {
  const start = { layer: array(0, 8), stem: array(1, 2, 3), classifier: array(5) };
  const trained = { layer: array(4, 4), stem: array(6), head: array(7) };
  expect(blended(start, trained, 0.25)).toEqual({ ...trained, layer: array(3, 5) });
});
