/** In logit: the most that 8 bits may move any score. */
export const LARGEST_GAP = 0.15;

export const PRECISION_REQUESTS = ['auto', 'float32'] as const;

/** `auto` takes 8 bits wherever the pack and the machine pass their checks. */
export type PrecisionRequest = (typeof PRECISION_REQUESTS)[number];

export interface PrecisionChoice {
  readonly precision: 'int8' | 'float32';
  readonly reason: string;
}
