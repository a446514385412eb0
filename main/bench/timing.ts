import { setTimeout as sleep } from 'node:timers/promises';
import { median } from 'd3-array';

interface Comparison {
  readonly peer: number;
  /** How many times as good as the peer: the median over rounds. */
  readonly ratio: number;
}

/** Its own `peer` and `ratio` are the plain peer's. */
export interface Measurement extends Partial<Comparison> {
  readonly work: string;
  readonly unit: 'ms' | 's' | 'MB' | 'a second';
  /** Null where this system cannot measure it. */
  readonly hilum: number | null;
  /** The plain peer was stopped before it had done the work, so its figure and the ratio are lower bounds. */
  readonly atLeast?: boolean;
  /** The peer that is given Hilum's shortcuts. */
  readonly shortcuts?: Comparison;
}

export type Show = (measurement: Measurement) => void;

/** One side's turn. Its median counts, and less is better. */
export type Round = (round: number) => Promise<number[]>;

interface Turns {
  readonly shortcuts?: Round;
  readonly rounds?: number;
  /** Whether a first round, which does not count, comes before them. */
  readonly warmUp?: boolean;
  /** What the rounds answer in. */
  readonly unit?: 'ms' | 's' | 'MB';
}

/** Both runtimes' threads spin for a while after their work, and would slow the other's turn. */
const SETTLE_MILLISECONDS = 250;

const middle = (values: readonly number[]): number => median(values) ?? NaN;

export async function timeEach<Item>(
  items: readonly Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<number[]> {
  const times: number[] = [];
  for (const item of items) {
    const start = performance.now();
    await work(item);
    times.push(performance.now() - start);
  }
  return times;
}

/** From each round's figure for Hilum, the plain peer and the peer with shortcuts. A side that did not run has none. */
export function compared(
  work: string,
  unit: Measurement['unit'],
  [ours, plain = [], alike = []]: readonly (readonly number[])[],
): Measurement {
  const compare = (theirs: readonly number[]): Comparison => ({
    peer: middle(theirs),
    ratio: middle(theirs.map((figure, round) => figure / ours[round])),
  });
  return {
    work,
    unit,
    hilum: median(ours) ?? null,
    ...(plain.length > 0 && compare(plain)),
    ...(alike.length > 0 && { shortcuts: compare(alike) }),
  };
}

/** Gives the sides turns, so that all meet the same noise. */
export async function alternate(
  work: string,
  hilum: Round,
  peer?: Round,
  { shortcuts, rounds = 7, warmUp = true, unit = 'ms' }: Turns = {},
): Promise<Measurement> {
  const sides = [hilum, peer, shortcuts].map((turn) => ({ turn, medians: [] as number[] }));
  for (let round = warmUp ? 0 : 1; round <= rounds; round++)
    for (const { turn, medians } of sides) {
      if (!turn) continue;
      if (peer ?? shortcuts) await sleep(SETTLE_MILLISECONDS);
      const figures = await turn(round);
      if (round > 0) medians.push(middle(figures));
    }
  return compared(
    work,
    unit,
    sides.map(({ medians }) => medians),
  );
}
