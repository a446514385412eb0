// pack.json: what a pack looks for, how its scores are read, and where it came from.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { FusionForm, Preprocessing } from '../cxr/recipe.ts';

export const FORMAT = 1;
export const MANIFEST = 'pack.json';

const index = z.int().nonnegative();
const share = z.number().min(0).max(1);

/** A name with no folder in it, so that a pack cannot point outside itself. */
const WeightsFile = z.object({ file: z.string().regex(/^[\w-]+\.safetensors$/), sha256: z.hash('sha256') });
export type WeightsFile = z.infer<typeof WeightsFile>;

const Finding = z.object({
  name: z.string().min(1),
  /** The prevalence that the calibrated probabilities assume. */
  prevalence: share,
  /** False where fusion clearly harmed the finding on validation data, so that it keeps the plain average. */
  fused: z.boolean(),
  calibration: z.object({ slope: z.number().positive(), intercept: z.number() }),
  /** The operating point: a calibrated probability above it is flagged. */
  threshold: share,
  proven: z.boolean(),
  validation: z.object({
    auc: z.object({ value: share, low: share, high: share }).nullable(),
    positives: index,
    sensitivity: share.nullable(),
    falsePositiveRate: share.nullable(),
  }),
});
export type Finding = z.infer<typeof Finding>;

const NoFindingFlags = z.object({
  images: index,
  anyFinding: share.nullable(),
  provenFinding: share.nullable(),
});
export type NoFindingFlags = z.infer<typeof NoFindingFlags>;

const ScreeningModel = z.object({
  findings: z.array(Finding).min(1),
  specificity: share,
  validation: z.object({ images: index, patients: index, noFinding: NoFindingFlags }),
  preprocessing: Preprocessing,
  members: z.array(z.object({ trunk: index, fold: index, cycle: index })).min(1),
  graph: z.object({
    kappa: z.array(z.array(z.number())),
    edges: z.array(z.object({ from: index, to: index, kappa: z.number() })),
  }),
  fusion: z.object({ form: FusionForm, steps: z.record(FusionForm, index) }),
});
export type ScreeningModel = z.infer<typeof ScreeningModel>;

export const Manifest = z
  .object({
    format: z.literal(FORMAT, `this Hilum reads packs of format ${FORMAT} only`),
    task: z.literal('cxr'),
    name: z.string().min(1),
    licence: z.string(),
    /** A record for people, which no code depends on. */
    provenance: z.record(z.string(), z.unknown()),
    ...ScreeningModel.shape,
    trunks: z.array(WeightsFile.extend({ architecture: z.literal('resnet18') })),
    weights: z.object({ heads: WeightsFile, fusion: WeightsFile, likeness: WeightsFile }),
  })
  .refine(
    ({ members, trunks }) => members.every(({ trunk }) => trunk < trunks.length),
    'a member has no trunk',
  )
  .refine(
    ({ graph, findings }) => graph.edges.every(({ from, to }) => Math.max(from, to) < findings.length),
    'an edge has no finding',
  );
export type Manifest = z.infer<typeof Manifest>;

export interface PackDescription {
  /** The name and a digest of the manifest, which in turn holds the digests of the weights. */
  readonly id: string;
  readonly manifest: Manifest;
}

export const sha256 = (bytes: Uint8Array | string): string =>
  createHash('sha256').update(bytes).digest('hex');

export async function readManifest(folder: string): Promise<PackDescription> {
  try {
    const json: unknown = JSON.parse(await readFile(join(folder, MANIFEST), 'utf8'));
    const manifest = Manifest.parse(json);
    return { id: `${manifest.name}@${sha256(JSON.stringify(json)).slice(0, 12)}`, manifest };
  } catch (cause) {
    const detail = cause instanceof z.ZodError ? z.prettifyError(cause) : (cause as Error).message;
    throw new Error(`${folder} is not a model pack that Hilum can use: ${detail}`, { cause });
  }
}
