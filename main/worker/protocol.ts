// The messages between the main process and a worker.

import type { DeviceChoice, DeviceRequest } from '../../models/engine/device.ts';
import type { Refused } from '../refusal.ts';
import type { Picture } from '../screening/picture.ts';
import type { Judgement } from '../screening/screen-file.ts';

export type Outcome = Judgement | Refused;

export interface Jobs {
  /** `id` is the pack that the caller will name in its results. */
  load: { input: { pack: string; id: string; device: DeviceRequest }; output: DeviceChoice };
  screen: { input: { path: string }; output: Outcome };
  display: {
    input: { path: string };
    output: { readonly status: 'shown'; readonly picture: Picture } | Refused;
  };
}

export interface Request<Kind extends keyof Jobs = keyof Jobs> {
  readonly kind: Kind;
  readonly input: Jobs[Kind]['input'];
}

export type Reply = { readonly output: unknown } | { readonly error: string };
