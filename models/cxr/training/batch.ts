// One step's inputs, as a function of plain data, so that another thread can make them ahead of the step.
import { stack, type NdArray } from '../../engine/arrays.ts';
import { seeded } from '../../engine/random.ts';
import { augment } from '../augment.ts';
import { labelArray, type Box, type Case } from '../cases.ts';
import type { Preprocessing, Recipe } from '../recipe.ts';
import type { Square } from '../standardise.ts';

export interface Draw {
  readonly seed: number | string;
  readonly step: number;
  readonly examples: readonly (Case & { readonly square: Square; readonly boxes: readonly Box[] })[];
  readonly augmentation: Recipe['augmentation'];
  readonly preprocessing: Preprocessing;
}

export type Batch = Readonly<Record<'images' | 'labels' | 'boxes', NdArray>>;

/** Is asked for one batch at a time. */
export type Batcher = (draw: Draw) => Batch | Promise<Batch>;

export function makeBatch({ seed, step, examples, augmentation, preprocessing }: Draw): Batch {
  const random = seeded('augment', seed, step);
  const views = examples.map(({ square, boxes, labels }) =>
    augment(square, boxes, labels.length, random, { augmentation, ...preprocessing }),
  );
  return {
    images: stack(views.map(({ image }) => image)),
    boxes: stack(views.map(({ boxes }) => boxes)),
    labels: labelArray(examples),
  };
}
