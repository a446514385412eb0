// Hilum run as its users run it: as a command, and as a server.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from 'd3-array';
import { deviceArguments } from '../cli/options.ts';
import type { Client } from '../cli/owner.ts';
import type { ScreenOptions } from '../cli/screen.ts';
import { COMMAND } from '../locations.ts';

export interface Cost {
  readonly seconds: number;
  /** The sum of the peaks of the process and its children, as Linux records them. Elsewhere it is 0. */
  readonly megabytes: number;
}

const WATCH_MILLISECONDS = 25;

export const hilumCall = (
  command: string,
  { model, device, precision = 'auto' }: ScreenOptions,
): string[] => [
  COMMAND,
  command,
  '--json',
  '--model',
  model,
  ...deviceArguments(device),
  '--precision',
  precision,
];

export async function costOf(program: string, call: readonly string[]): Promise<Cost> {
  const start = performance.now();
  const child = spawn(program, call, { stdio: 'ignore' });
  const read = (path: string): Promise<string> => readFile(`/proc/${path}`, 'utf8').catch(() => '');
  const peaks = new Map<string, number>();
  async function watch(pid: string): Promise<void> {
    for (const each of [pid, ...((await read(`${pid}/task/${pid}/children`)).match(/\d+/g) ?? [])]) {
      const kibibytes = /VmHWM:\s*(\d+)/.exec(await read(`${each}/status`));
      if (kibibytes) peaks.set(each, (Number(kibibytes[1]) * 1024) / 1e6);
    }
  }
  const watching = setInterval(() => void watch(String(child.pid)), WATCH_MILLISECONDS);
  await once(child, 'exit').finally(() => clearInterval(watching));
  if (child.exitCode !== 0) throw new Error(`${program} ${call[0]} failed on the files of the benchmark.`);
  return { seconds: (performance.now() - start) / 1000, megabytes: sum(peaks.values()) };
}

/** Runs `hilum serve` on a data folder, for as long as `use` takes. */
export async function withServer<Result>(
  data: string,
  options: ScreenOptions,
  use: (url: string) => Promise<Result>,
  more: readonly string[] = [],
): Promise<Result> {
  const child = spawn(process.execPath, [...hilumCall('serve', options), '--data', data, ...more], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const ended = once(child, 'exit');
  try {
    for await (const line of createInterface(child.stdout))
      return await use((JSON.parse(line) as { url: string }).url);
    throw new Error('hilum serve did not start.');
  } finally {
    child.kill();
    await ended;
  }
}

/** Resolves once the model has loaded and no study is waiting for it. */
export async function untilScreened(api: Client): Promise<void> {
  for (;;) {
    await sleep(50);
    const { device, waiting, fault } = await (await api.status.$get()).json();
    if (fault) throw new Error(fault);
    if (device && waiting === 0) return;
  }
}

/** The same file under another hash, since one that Hilum already has is not screened again. */
export const padded = (bytes: Buffer, copy: number): Buffer => Buffer.concat([bytes, Buffer.alloc(2 * copy)]);
