// A screening pack's manifest: what it looks for, and how its scores are read.
import { z } from 'zod';
import { ArchitectureName, FusionForm, Preprocessing } from '../cxr/recipe.ts';
import { PackHeader, readDescription, WeightsFile, type Described } from './folder.ts';

const index = z.int().nonnegative();
const share = z.number().min(0).max(1);

const Finding = z.object({
  name: z.string().min(1),
  /** The prevalence that the calibrated probabilities assume. Null where the scores are not calibrated. */
  prevalence: share.nullable(),
  /** False where fusion clearly harmed the finding on validation data, so that it keeps the plain average. */
  fused: z.boolean(),
  calibration: z.object({
    slope: z.number().positive(),
    intercept: z.number(),
    ceiling: z.number().gt(0).max(1).optional(),
    midpoint: z.number().gt(0).lt(1).optional(),
  }),
  /** The operating point: a calibrated probability above it is flagged. */
  threshold: share,
  proven: z.boolean(),
  validation: z.object({
    auc: z.object({ value: share, low: share, high: share }).nullable(),
    positives: index,
    sensitivity: share.nullable(),
    falsePositiveRate: share.nullable(),
    /** The cases behind those two rates, where a site measured them: `positives` may be an earlier proof's. */
    counted: z.object({ positives: index, negatives: index }).optional(),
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
  /** At which the operating points were set. Null where they came with an imported model. */
  specificity: share.nullable(),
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
    ...PackHeader.shape,
    task: z.literal('cxr', 'this is not a pack for screening radiographs'),
    /** Public collections that it saw with no patient held out, so that no figure on their images is independent. */
    sawAllOf: z.array(z.string()).optional(),
    ...ScreeningModel.shape,
    trunks: z.array(WeightsFile.extend({ architecture: ArchitectureName })),
    weights: z.object({ heads: WeightsFile, fusion: WeightsFile, eightBit: WeightsFile.optional() }),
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

export type PackDescription = Described<Manifest>;

export const readManifest = (folder: string): Promise<PackDescription> => readDescription(folder, Manifest);
