// What the coding model says about a report.

/** Codes are spelled C50, C50.9, 1, 8500, 3 and 2. A grade may also be L or H, for low or high. */
export const FIELDS = ['site', 'subsite', 'laterality', 'histology', 'behavior', 'grade'] as const;
export type Field = (typeof FIELDS)[number];

export type Codes = Readonly<Partial<Record<Field, string>>>;

export interface Choice {
  readonly code: string;
  /** Calibrated: the chance that the code is right. */
  readonly confidence: number;
}

export interface Proposal {
  /** Null where the pack has nothing to propose. */
  readonly code: string | null;
  readonly confidence: number;
  readonly review: boolean;
  /** The next-best choices, best first. */
  readonly alternatives: readonly Choice[];
}

export type Coding = Readonly<Record<Field, Proposal>> & {
  /** Sentences for a registrar: why the report needs review, apart from low confidence. */
  readonly reasons: readonly string[];
};

/** A stretch of the report's text, in UTF-16 offsets, and how much it drove a code: above 0, up to 1. */
export interface Evidence {
  readonly start: number;
  readonly end: number;
  readonly weight: number;
}

/** The share of codes not sent to review that should be right, unless the admin sets another. */
export const DEFAULT_TARGET = 0.97;

export const byField = <Value>(valueOf: (field: Field) => Value): Record<Field, Value> =>
  Object.fromEntries(FIELDS.map((field) => [field, valueOf(field)])) as Record<Field, Value>;
