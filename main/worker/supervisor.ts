import pLimit from 'p-limit';
import { WORKER } from '../locations.ts';
import { messageOf } from '../refusal.ts';
import { forkChild, WorkerLost, type Child } from './child.ts';
import type { EngineChoice, Jobs, Probe } from './protocol.ts';

/** A file is set aside only when it has failed this often, alone, on the CPU. */
const ATTEMPTS = 2;

type Work = Exclude<keyof Jobs, 'load' | 'loadCoder' | Probe>;

export interface SupervisorOptions {
  /** With neither a model nor a coder, the worker only decodes. */
  readonly model?: Jobs['load']['input'];
  readonly coder?: Jobs['loadCoder']['input'];
  readonly onDevice?: (choice: EngineChoice) => void;
  /** For each job, in milliseconds. */
  readonly deadline?: number;
  readonly script?: string;
  /** Makes it a background worker, which runs at low priority and ends after this many milliseconds with no job. */
  readonly idle?: number;
}

export interface Supervisor {
  /** Starts the worker ahead of its first job. Rejects if the model cannot be loaded. */
  ready(): Promise<void>;
  /** Rejects only where the fault is not the file's: the model cannot be loaded, or Hilum is stopping. */
  run<Kind extends Work>(kind: Kind, input: Jobs[Kind]['input']): Promise<Jobs[Kind]['output']>;
  /** The same, but beside other such jobs. If the worker fails, each of them starts again alone. */
  overlap: Supervisor['run'];
  stop(): void;
}

/** Keeps one worker running, and replaces it whenever it crashes, hangs or fails. */
export function supervise({
  model,
  coder,
  onDevice,
  deadline = 60_000,
  script = WORKER,
  idle,
}: SupervisorOptions = {}): Supervisor {
  const inTurn = pLimit(1);
  let child: Child | undefined;
  let onGpu = false;
  let gpuFailure: string | undefined;
  let stopped = false;
  let idling: NodeJS.Timeout | undefined;

  async function worker(): Promise<Child> {
    if (stopped) throw new Error('Hilum is stopping.');
    if (child?.alive()) return child;
    const fresh = (child = forkChild(script, idle !== undefined));
    if (coder)
      await fresh.ask('loadCoder', coder, deadline).catch((error: unknown) => {
        fresh.kill();
        throw error;
      });
    if (!model) return fresh;
    const device = gpuFailure ? 'cpu' : model.device;
    try {
      const choice = await fresh.ask('load', { ...model, device }, deadline);
      onGpu = choice.device !== 'cpu';
      onDevice?.(
        gpuFailure ? { ...choice, reason: `the GPU failed (${gpuFailure})`, fellBack: true } : choice,
      );
      return fresh;
    } catch (error) {
      fresh.kill();
      // A pack that is at fault fails again on the CPU, and is reported then.
      const mayFallBack = device === 'auto' || device === 'prefer-gpu' || error instanceof WorkerLost;
      if (device === 'cpu' || !mayFallBack) throw error;
      gpuFailure = messageOf(error);
      return worker();
    }
  }

  async function attempt<Kind extends Work>(
    kind: Kind,
    input: Jobs[Kind]['input'],
  ): Promise<Jobs[Kind]['output']> {
    for (let failures = 0; ;) {
      const current = await worker();
      try {
        return await current.ask(kind, input, deadline);
      } catch (error) {
        current.kill();
        if (stopped) throw error;
        if (onGpu) gpuFailure = messageOf(error);
        else if (++failures === ATTEMPTS)
          return { status: 'refused', reason: `It failed twice: ${messageOf(error)}.` };
      }
    }
  }

  const busy = <Result>(work: () => Promise<Result>): Promise<Result> =>
    inTurn(() => {
      clearTimeout(idling);
      return work().finally(() => {
        if (idle !== undefined) idling = setTimeout(() => child?.kill(), idle).unref();
      });
    });

  const run: Supervisor['run'] = (kind, input) => busy(() => attempt(kind, input));

  return {
    async ready() {
      await busy(worker);
    },
    run,
    async overlap(kind, input) {
      const current = await busy(worker);
      return current.ask(kind, input, deadline).catch(() => {
        current.kill();
        return run(kind, input);
      });
    },
    stop() {
      stopped = true;
      child?.kill();
    },
  };
}
