import { z } from 'zod';

export const STRIDE = 32;

export const Preprocessing = z.object({
  /** Images are squeezed to a square of this side, and each view is one stride smaller. */
  size: z.int().min(96).max(1024).multipleOf(STRIDE).default(320),
  /** `pooled` takes five windows of one feature map; `crops` runs the paper's five crops; `whole` has one view. */
  views: z.enum(['pooled', 'crops', 'whole']).default('pooled'),
  /** By each image's own mean and deviation, unless this says otherwise. TorchXRayVision also crops to a square. */
  scaling: z.enum(['standardised', 'imagenet', 'torchxrayvision']).optional(),
  /** In a pack that was matched to a site's scanner: the level that each grey level is taken for. */
  tones: z.array(z.number().min(0).max(255)).length(256).optional(),
});
export type Preprocessing = z.infer<typeof Preprocessing>;

export const ArchitectureName = z.enum(['resnet18', 'densenet121', 'xception']);
export type ArchitectureName = z.infer<typeof ArchitectureName>;

export const FusionForm = z.enum(['residual', 'literal']);
export type FusionForm = z.infer<typeof FusionForm>;

const count = z.int().positive();
const share = z.number().gt(0).lt(1);

/** A list, which `--set` gives with commas. */
const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess(
    (value: z.input<Item>[] | string | number) => (Array.isArray(value) ? value : String(value).split(',')),
    z.array(item).min(1),
  );
const atLeast = (least: number): z.ZodType<number> => z.coerce.number().int().min(least);

/** Every setting of a training run, with its default. A pack records the recipe that made it. */
export const Recipe = z.strictObject({
  seed: z.int().default(1),
  architectures: list(ArchitectureName)
    .refine((names) => new Set(names).size === names.length, 'An architecture is named twice')
    .default(['resnet18']),
  /** Members are last layers on one trunk, or whole networks, as in the paper, which `members` then trains. */
  ensemble: z.enum(['shared', 'separate']).default('shared'),
  /** Zooms, turns, tone curves and grain, or only the paper's flips and crops. */
  augmentation: z.enum(['varied', 'paper']).default('varied'),
  /** Set aside before any training, for fusion, calibration and operating points. */
  validationShare: share.default(0.15),
  preprocessing: Preprocessing.strict().prefault({}),
  trunk: z
    .strictObject({
      epochs: count.default(12),
      batch: count.default(32),
      rate: share.default(0.003),
      decay: z.number().min(0).default(0.1),
      boxWeight: z.number().min(0).default(0.2),
      /** How many parts stay as they are, of the stem and the four stages. The stem finds edges well as published. */
      frozen: z.int().min(0).max(4).default(1),
      /** The share of the starting weights that is mixed back in at the end, to temper a long run from a pack. */
      blend: z.number().min(0).lt(1).default(0),
    })
    .prefault({}),
  members: z
    .strictObject({
      folds: count.min(2).default(4),
      snapshots: count.default(2),
      cycles: count.default(7),
      epochsPerCycle: count.default(2),
      batch: count.default(64),
      rate: share.default(0.005),
    })
    .refine(({ snapshots, cycles }) => snapshots <= cycles, 'Each snapshot needs a cycle')
    .prefault({}),
  fusion: z
    .strictObject({
      /** Both forms are fitted and reported; this one gives the findings. */
      form: FusionForm.default('residual'),
      neighbours: z.int().min(0).default(5),
      layers: count.min(2).default(3),
      width: count.min(2).default(16),
      steps: count.default(600),
      /** Trains for just this long, where otherwise cross-validation would choose a share of `steps`. */
      epochs: count.optional(),
      batch: count.default(64),
      rate: share.default(0.001),
      /** Decoupled, as in AdamW. */
      decay: z.number().min(0).default(0.1),
      /** Added to the gradient, as the `weight_decay` of PyTorch's Adam is. */
      penalty: z.number().min(0).default(0),
    })
    .prefault({}),
  /** Tries every combination in place of the fusion's own three settings. */
  search: z
    .strictObject({
      neighbours: list(atLeast(0)).default([2, 5, 9]),
      layers: list(atLeast(2)).default([2, 3, 4]),
      width: list(atLeast(2)).default([8, 16, 30]),
    })
    .optional(),
  specificity: share.default(0.95),
});
export type Recipe = z.infer<typeof Recipe>;
