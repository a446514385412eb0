// The messages between the main process and a worker.

import type { PrecisionChoice, PrecisionRequest } from '../../models/cxr/precision.ts';
import type { DeviceChoice, DeviceRequest } from '../../models/engine/device.ts';
import type { Device } from '../../models/engine/program.ts';
import type { Coding, Evidence, Field } from '../../models/text/fields.ts';
import type { Refused } from '../refusal.ts';
import type { Refinement } from '../saliency/rise.ts';
import type { Source } from '../screening/files.ts';
import type { Picture } from '../screening/picture.ts';
import type { Judgement } from '../screening/screen-file.ts';
import type { Shown } from '../screening/shown.ts';
import type { TuningJobs } from '../tuning/job.ts';

/** A worker that has loaded a pack also says in what precision it runs it. */
export type EngineChoice = DeviceChoice & { readonly precision: PrecisionChoice };

export type Outcome = Judgement | Refused;

/** The doctor's checks that can crash, hang or block. */
interface Probes {
  /** Starts ONNX Runtime, which logs the hardware that it finds, and gives its version. */
  discover: { input: null; output: string };
  /** How far the device is from the known answer. */
  selfCheck: { input: Device; output: number };
  /** Reads a whole pack under its checksums, and gives its ID. */
  verify: { input: { task: 'screening' | 'coding' | 'gate'; folder: string }; output: string };
  /** What SQLite says of the database in this file: 'ok', or the first damage. */
  inspect: { input: string; output: string };
}
export type Probe = keyof Probes;

export interface Jobs extends Probes, TuningJobs {
  /** `id` is the pack that the caller will name in its results. */
  load: {
    input: { pack: string; id: string; device: DeviceRequest; precision?: PrecisionRequest };
    output: EngineChoice;
  };
  /** `screen` and `display` take a file; `code` and `explain` take reports' texts. */
  screen: { input: Source; output: Outcome };
  /** The same, with its evidence. */
  examine: { input: Source; output: Outcome };
  /** Takes RISE a step further than the `scores` of the last step, which are empty at first. */
  rise: { input: { source: Source; scores: Refinement['scores'] }; output: Refinement | Refused };
  loadCoder: { input: { pack: string; id: string; tables?: string; target: number }; output: null };
  code: { input: readonly string[]; output: Coding[] | Refused };
  explain: { input: string; output: Record<Field, Evidence[]> | Refused };
  show: {
    input: { path: string; frame: number };
    output: { readonly status: 'shown'; readonly image: Shown } | Refused;
  };
  display: {
    input: Source;
    output: { readonly status: 'shown'; readonly picture: Picture } | Refused;
  };
}

export interface Request<Kind extends keyof Jobs = keyof Jobs> {
  readonly kind: Kind;
  readonly input: Jobs[Kind]['input'];
}

export type Reply = { readonly output: unknown } | { readonly error: string };
