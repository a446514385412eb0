import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asStored, paint } from '../../../main/dicom/tones.ts';

test('cells of 16 bits are painted as wider ones are, at any length and wherever they start', () =>
  fc.assert(
    fc.property(fc.uint16Array({ maxLength: 23 }), fc.nat(3), (all, start) => {
      const cells = all.subarray(start);
      expect(paint(asStored(cells, 50_000))).toEqual(paint(asStored(Uint32Array.from(cells), 50_000)));
    }),
  ));
