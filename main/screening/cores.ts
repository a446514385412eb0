// How decoding and a network share the processor, when there are many files.
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Device } from '../../models/engine/program.ts';

type Run = <Result>(work: () => Promise<Result>) => Promise<Result>;

export interface Cores {
  /** Side by side. */
  readonly decode: Run;
  /** One at a time. */
  readonly pass: Run;
}

/** Node has four threads for sharp, and each file in hand may take tens of megabytes. */
export const DECODING_THREADS = Math.min(availableParallelism(), 4);

/** The files to have under way, so that each turn at decoding has work for every thread. */
export const FILES_AT_ONCE = 4 * DECODING_THREADS;

/** Work of one kind overlaps, and the next kind starts when all of it has ended. */
function inTurns(): (kind: keyof Cores) => Run {
  let current: keyof Cores | undefined;
  let running = 0;
  const waiting: (() => void)[] = [];
  return (kind) => async (work) => {
    if (running === 0 || kind === current) [current, running] = [kind, running + 1];
    else await new Promise<void>((start) => waiting.push(start));
    try {
      return await work();
    } finally {
      if (--running === 0) {
        [current, running] = [kind === 'pass' ? 'decode' : 'pass', waiting.length];
        for (const start of waiting.splice(0)) start();
      }
    }
  };
}

/**
 * On the CPU a pass shares each layer among all cores and waits for the slowest, so decoding beside it would hold
 * them all up, and the two take turns. A GPU leaves the cores free.
 */
export function shareCores(device: Device): Cores {
  const [decode, pass] = [pLimit(DECODING_THREADS), pLimit(1)];
  if (device === 'gpu') return { decode, pass };
  const turn = inTurns();
  return {
    decode: (work) => turn('decode')(() => decode(work)),
    pass: (work) => turn('pass')(() => pass(work)),
  };
}
