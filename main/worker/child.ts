import { fork } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';
import type { Readable } from 'node:stream';
import { DECODING_THREADS } from '../screening/cores.ts';
import type { Jobs, Reply } from './protocol.ts';

/** The worker died or missed its deadline, as opposed to answering with an error. */
export class WorkerLost extends Error {}

/** One forked worker. It answers in order, and a job's deadline runs from the answer before it. */
export interface Child {
  ask<Kind extends keyof Jobs>(
    kind: Kind,
    input: Jobs[Kind]['input'],
    deadline: number,
  ): Promise<Jobs[Kind]['output']>;
  alive(): boolean;
  kill(): void;
}

const ENVIRONMENT = {
  // glibc would keep a heap for each thread, and until it is told not to, sharp resizes on one thread only.
  MALLOC_ARENA_MAX: '1',
  VIPS_CONCURRENCY: String(DECODING_THREADS),
  // It would also hand each large image's memory back to the system, and fault it in again for the next.
  MALLOC_MMAP_THRESHOLD_: String(2 ** 25),
  MALLOC_TRIM_THRESHOLD_: String(2 ** 27),
  // A worker opens no connection, and with this set Node parses every certificate before it starts.
  NODE_EXTRA_CA_CERTS: undefined,
};

/** V8 counts buffers against a limit that follows the heap's size, so each large image would cost a full collection. */
const FLAGS = ['--initial-old-space-size=96'];

export function forkChild(script: string, background = false, onLog?: (log: Readable) => void): Child {
  // Its output is dropped unless it is asked for: drivers chatter, and a codec's complaint could quote a patient's file.
  const child = fork(script, {
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', onLog ? 'pipe' : 'ignore', 'ipc'],
    execArgv: FLAGS,
    env: { ...process.env, ...ENVIRONMENT },
  });
  if (child.stderr) onLog?.(child.stderr);
  // At once, because on Linux only the threads that it starts from now on take the priority.
  if (background && child.pid !== undefined)
    setPriority(child.pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  let lost: WorkerLost | undefined;
  const waiting: { deadline: number; settle: (reply: Reply | WorkerLost) => void }[] = [];
  let timer: NodeJS.Timeout | undefined;
  function lose(cause: string): void {
    lost ??= new WorkerLost(cause);
    child.kill('SIGKILL');
    clearTimeout(timer);
    for (const { settle } of waiting.splice(0)) settle(lost);
  }
  function timeOldest(): void {
    clearTimeout(timer);
    const deadline = waiting.at(0)?.deadline;
    if (deadline) timer = setTimeout(lose, deadline, `the worker took more than ${deadline / 1000} s`);
  }
  child.on('message', (reply: Reply) => {
    waiting.shift()?.settle(reply);
    timeOldest();
  });
  child.on('error', (error) => {
    lose(`the worker could not be reached: ${error.message}`);
  });
  child.on('exit', (code, signal) => {
    lose(`the worker ended with ${signal ?? `code ${code}`}`);
  });

  return {
    async ask(kind, input, deadline) {
      if (lost) throw lost;
      const reply = await new Promise<Reply | WorkerLost>((settle) => {
        child.send({ kind, input });
        if (waiting.push({ deadline, settle }) === 1) timeOldest();
      });
      if (reply instanceof WorkerLost) throw reply;
      if ('error' in reply) throw new Error(reply.error);
      return reply.output as Jobs[typeof kind]['output'];
    },
    alive: () => !lost,
    kill() {
      lose('the worker was stopped');
    },
  };
}
