// PyTorch or pydicom, in a process of its own that stays warm between rounds. Its side is test/bench/rounds.py.
import { spawn } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Device } from '../../models/engine/program.ts';
import { blameCall, note } from '../cli/output.ts';
import { PEERS } from '../locations.ts';

export interface Peer {
  readonly version: string;
  readonly device: Device;
  /** Its answer to `work`: as a rule, the milliseconds for each item. */
  time<Answer = number[]>(work: object): Promise<Answer>;
  stop(): void;
}

const TORCH = 'torch, timm, pydicom and pillow';
const NEEDS = {
  screening: TORCH,
  networks: TORCH,
  rise: TORCH,
  tuning: 'torch, timm, pydicom, pillow and scikit-learn',
  coding: TORCH,
  decoding: 'pydicom, pillow, pylibjpeg[all], pyjpegls and python-gdcm',
};
type PeerName = keyof typeof NEEDS;

/** What follows the name of Python: the script, its threads, and where PyTorch runs. */
export const peerArguments = (name: PeerName, device: Device): string[] => [
  join(PEERS, `${name}_peer.py`),
  String(availableParallelism()),
  device === 'gpu' ? 'cuda' : 'cpu',
];

export async function startPeer(python: string, name: PeerName, device: Device = 'cpu'): Promise<Peer> {
  const child = spawn(python, peerArguments(name, device), { stdio: ['pipe', 'pipe', 'inherit'] });
  child.on('error', () => child.stdout.destroy());
  const lines = createInterface(child.stdout);
  child.stdout.on('close', () => {
    lines.close();
  });
  const answers: AsyncIterator<string, undefined> = lines[Symbol.asyncIterator]();
  async function answer<Answer>(): Promise<Answer> {
    const { value } = await answers.next();
    if (value === undefined) throw new Error(`${python} could not run the peer, which needs ${NEEDS[name]}.`);
    return JSON.parse(value) as Answer;
  }
  return {
    version: await answer<string>(),
    device,
    time(work) {
      child.stdin.write(`${JSON.stringify(work)}\n`);
      return answer();
    },
    stop: () => void child.kill(),
  };
}

/** Lends a benchmark its peer, or none without --python, and says what is compared on what. */
export async function withPeer(
  python: string | undefined,
  name: PeerName,
  device: Device,
  use: (peer?: Peer) => Promise<void>,
): Promise<void> {
  const peer = python === undefined ? undefined : await startPeer(python, name, device).catch(blameCall);
  const beside = peer ? `beside ${peer.version}` : 'give --python to time the peer too';
  note(`${availableParallelism()} cores of ${cpus()[0].model}; ${beside}.`);
  try {
    await use(peer);
  } finally {
    peer?.stop();
  }
}
