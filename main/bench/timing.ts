import { setTimeout as sleep } from 'node:timers/promises';
import { median } from 'd3-array';

export interface Measurement {
  readonly work: string;
  readonly unit: 'ms' | 's' | 'MB' | 'a second';
  /** Null where this system cannot measure it. */
  readonly hilum: number | null;
  readonly peer?: number;
  /** How many times as fast as the peer: the median over rounds. */
  readonly ratio?: number;
}

type Round = (round: number) => Promise<number[]>;

const ROUNDS = 7;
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

/** Gives the two sides turns, so that both meet the same noise. The first round only warms them up. */
export async function alternate(work: string, hilum: Round, peer?: Round): Promise<Measurement> {
  const rounds: number[][] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const medians: number[] = [];
    for (const side of peer ? [hilum, peer] : [hilum]) {
      await sleep(SETTLE_MILLISECONDS);
      medians.push(middle(await side(round)));
    }
    if (round > 0) rounds.push(medians);
  }
  const own = { work, unit: 'ms', hilum: middle(rounds.map(([ours]) => ours)) } as const;
  if (!peer) return own;
  return {
    ...own,
    peer: middle(rounds.map(([, theirs]) => theirs)),
    ratio: middle(rounds.map(([ours, theirs]) => theirs / ours)),
  };
}
