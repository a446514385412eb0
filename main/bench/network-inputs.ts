// What the timings of a pass and of a training step share.
import type { Architecture } from '../../models/cxr/architectures/table.ts';
import { generate, type NdArray, type Shape } from '../../models/engine/arrays.ts';
import { between, seeded } from '../../models/engine/random.ts';

export function noise(shape: Shape, low: number, high: number): NdArray {
  const random = seeded('bench');
  return generate(shape, () => between(random, low, high));
}

export const timmName = ({ published }: Architecture): string => published.repository.replace('timm/', '');
