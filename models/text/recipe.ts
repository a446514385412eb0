import { z } from 'zod';
import { FIELDS } from './fields.ts';

const count = z.int().positive();
const chance = z.number().min(0).lt(1);

export const Architecture = z.object({
  dimensions: count.max(2048).default(300),
  /** The paper's d: words this far apart, or nearer, share an edge. */
  distance: z.int().min(2).max(10).default(2),
  /** `sum` is the paper's. `max` keeps each dimension's largest value over the nodes. */
  readout: z.enum(['max', 'sum']).default('max'),
});
export type Architecture = z.infer<typeof Architecture>;

/** Every setting of a training run, with its default. A pack records the recipe that made it. */
export const TextRecipe = z.strictObject({
  seed: z.int().default(1),
  ...Architecture.shape,
  /** One field's name trains that head alone: the paper's single-task model. */
  task: z.enum(['all', ...FIELDS]).default('all'),
  embeddings: z.enum(['trainable', 'fixed']).default('trainable'),

  epochs: count.default(24),
  batch: count.default(32),
  rate: z.number().positive().max(1).default(0.005),

  /** In fine-tuning, the share of the rate for what the pack already knows, lest a few reports wipe it out. */
  inheritedPace: z.number().min(0).max(1).default(0.02),
  dropout: chance.default(0.55),
  wordDropout: chance.default(0.15),
  /** The spread of new random embeddings. */
  spread: z.number().positive().default(0.04),
  /** A word enters the vocabulary only if this many patients' reports have it. */
  patientsPerWord: z.int().min(3).max(50).default(5),
  /** Rarer pairs of words share one edge weight. */
  usesPerEdge: count.default(5),
  /** How many synthetic reports teach the model what it must not code. */
  synthetic: z.int().min(0).max(100_000).default(2000),
  /** How many one-line diagnoses are made from each morphology's names in the code tables. */
  terms: z.int().min(0).max(100).default(8),
  /** Of the patients, where no validation file is given. */
  validationShare: chance.positive().default(0.12),
});
export type TextRecipe = z.infer<typeof TextRecipe>;

export const TEXT_RECIPES = {
  default: {},
  /** The paper's best model. It gives no optimiser, rate or number of epochs, so those are Hilum's. */
  paper: {
    readout: 'sum',
    epochs: 16,
    distance: 10,
    dimensions: 300,
    batch: 256,
    dropout: 0.25,
    wordDropout: 0,
    synthetic: 0,
    terms: 0,
    spread: 0.01,
    rate: 0.002,
  },
  /** For a few hundred reports. */
  finetune: {
    epochs: 12,
    rate: 0.01,
    batch: 16,
    synthetic: 400,
    terms: 2,
    validationShare: 0.25,
  },
} as const satisfies Record<string, Partial<TextRecipe>>;
