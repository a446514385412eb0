// The loop that works through a durable queue.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../refusal.ts';

const RETRY_MILLISECONDS = 5000;

export interface QueueOptions {
  readonly onChange: () => void;
  /** Jobs are taken in but left waiting. */
  readonly paused?: boolean;
}

export interface Queue {
  /** Why the queue is not moving. */
  fault(): string | null;
  /** Call it after adding a job. */
  wake(): void;
  /** Resolves once the step under way has ended. */
  stop(): Promise<void>;
}

/** `step` does the next job, and says whether there was one. */
export function workThrough({ onChange, paused }: QueueOptions, step: () => Promise<boolean>): Queue {
  const stopping = new AbortController();
  let fault: string | null = null;
  let wake = (): void => undefined;

  async function work(): Promise<void> {
    while (!paused && !stopping.signal.aborted) {
      const woken = new Promise<void>((resolve) => (wake = resolve));
      try {
        const worked = await step();
        if (worked || fault !== null) onChange();
        fault = null;
        if (!worked) await woken;
      } catch (error) {
        // A full disk or a damaged pack is no file's fault: the jobs stay, and wait for it to be mended.
        fault = messageOf(error);
        onChange();
        await sleep(RETRY_MILLISECONDS, undefined, { signal: stopping.signal }).catch(() => undefined);
      }
    }
  }
  const working = work();

  return {
    fault: () => fault,
    wake: () => wake(),
    stop() {
      stopping.abort();
      wake();
      return working;
    },
  };
}
