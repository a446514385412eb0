// What the main process hands to the background worker, and hears back.
import type { Progress } from '../../models/engine/progress.ts';
import type { PrecisionRequest } from '../../models/cxr/precision.ts';
import type { Depth } from '../../models/cxr/tuning/depth.ts';
import type { Correction } from '../../models/cxr/tuning/draft.ts';
import type { SiteCase } from '../../models/cxr/tuning/site-cases.ts';
import type { DeviceRequest } from '../../models/engine/device.ts';
import type { Comparison } from '../../models/metrics/comparison.ts';
import type { Refused } from '../refusal.ts';
import type { Role } from '../store/tuning/schema.ts';
import type { Problem } from '../training/table.ts';
import type { Located } from './packs/description.ts';

export type PackPlace = Omit<Located, 'manifest'>;

export interface StoredImage {
  readonly hash: string;
  readonly path: string;
}

interface Job {
  readonly data: string;
  readonly live: PackPlace;
  /** A pack to compare with the live one, where nothing is to be trained. */
  readonly rival?: PackPlace;
}

export interface ScreeningJob extends Job {
  readonly task: 'cxr';
  readonly device: DeviceRequest;
  /** As the site screens, so that operating points are set on the scores that it will see. */
  readonly precision: PrecisionRequest;
  /** In the order of the cases' labels: the live pack's, then any others. */
  readonly findings: readonly string[];
  readonly cases: Readonly<Record<Role, readonly SiteCase<StoredImage>[]>>;
  /** The training studies that may prove a match to the scanner. */
  readonly witnesses: readonly SiteCase<StoredImage>[];
  /** Of each finding, among the fully judged studies that are not held out for the comparison. */
  readonly prevalence: readonly number[];
  readonly source: 'signed studies' | 'label file';
  /** The public collections that the images seem to come from. */
  readonly collections: readonly string[];
  readonly depth: Depth | 'graph';
  readonly learning: readonly boolean[];
  readonly corrections: readonly Correction[];
  readonly specificity: number;
  readonly epochs: number;
}

/** Its reports are in the cache, in a file for each role. */
export interface CodingJob extends Job {
  readonly task: 'reports';
  readonly tables?: string;
  readonly target: number;
}

export type TuningJob = ScreeningJob | CodingJob;

/** Figures by the percentage of the training that was done. */
export type Curves = Record<'loss' | 'auc', Record<string, number>>;

export interface News {
  /** `seconds` is the time left in this stage. */
  progress: (Progress & { readonly seconds: number | null }) | null;
  readonly curves: Curves;
  /** Since the last news. */
  readonly problems: Problem[];
  /** Once it has ended. The candidate is then in `candidateFolder`. */
  comparison?: Comparison;
}

export interface TuningJobs {
  checkPack: { input: PackPlace; output: null | Refused };
  /** Starts a job, or with null goes on with it. Answers within a second or so. */
  tune: { input: TuningJob | null; output: News | Refused };
}
