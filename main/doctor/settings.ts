import { z } from 'zod';
import { PRECISION_REQUESTS } from '../../models/cxr/precision.ts';
import type { DeviceRequest } from '../../models/engine/device.ts';
import { about } from '../settings/parts.ts';

const Device = z.enum(['auto', 'cpu', 'gpu']).default('auto');

export const DeviceSettings = about(
  'Devices',
  'auto takes the GPU if it passes its self-check and is the faster. gpu takes it whenever it passes.',
  z.strictObject({
    screening: about('Screening', 'Where radiographs are screened and explained.', Device),
    training: about('Training', 'Where fine-tuning runs.', Device),
    precision: about(
      'Precision',
      'auto screens in 8 bits on a CPU, where that stays close to float32.',
      z.enum(PRECISION_REQUESTS).default('auto'),
    ),
  }),
);
export type DeviceSettings = z.infer<typeof DeviceSettings>;

/** The command line goes before the settings. There, a GPU that fails must not stop an unattended site. */
export function deviceFor(setting: z.infer<typeof Device>, asked: DeviceRequest): DeviceRequest {
  if (asked !== 'auto') return asked;
  return setting === 'gpu' ? 'prefer-gpu' : setting;
}
