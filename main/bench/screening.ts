// Screening through each interface, on the user's files and on ten times their pixels and their number.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { range } from 'd3-array';
import { chooseDevice } from '../../models/engine/device.ts';
import type { Device } from '../../models/engine/program.ts';
import type { BenchOptions } from '../cli/bench.ts';
import { blameCall, WrongCall } from '../cli/output.ts';
import type { Client } from '../cli/owner.ts';
import { withScreener, type ScreenEach, type ScreenOptions } from '../cli/screen.ts';
import { BUNDLED_PACK } from '../locations.ts';
import { readInput } from '../screening/files.ts';
import { inputsAt } from '../screening/inputs.ts';
import { openImage } from '../screening/picture.ts';
import { withScratch } from '../tuning/packs/upload.ts';
import { costOf, hilumCall, padded, type Cost } from './interfaces.ts';
import { largeRadiographs } from './large-radiographs.ts';
import { timeLaunches } from './launch.ts';
import { peerArguments, withPeer, type Peer } from './peer.ts';
import { screenAt, withSite } from './site.ts';
import { alternate, compared, type Round, type Show } from './timing.ts';

export type Options = BenchOptions & ScreenOptions;
type Form = 'plain' | 'shortcuts';

/** Files of one size, and how many of them make a batch. */
export interface Sample {
  readonly name: string;
  readonly files: readonly string[];
  readonly batch: number;
}

const MOST_FILES = 100;
const MOST_SINGLES = 8;
/** Ten times the pixels of 1024 × 1024. */
const LARGE = { side: 3240, files: 4 };

const some = ({ files }: Sample, count: number, from = 0): string[] =>
  range(from, from + count).map((index) => files[index % files.length]);

/** A file that is turned away costs less than one that is screened, and would flatter the figures. */
async function screenable(paths: readonly string[], screenEach: ScreenEach): Promise<string[]> {
  const files: string[] = [];
  for await (const { source, outcome } of screenEach(inputsAt(...paths)))
    if (outcome.status === 'screened' && typeof source === 'string' && files.push(source) === MOST_FILES)
      break;
  if (files.length === 0) throw new WrongCall('None of those files can be screened.');
  return files;
}

export async function enlarged(file: string, folder: string): Promise<string[]> {
  const files = range(LARGE.files).map((copy) => join(folder, `${copy}.dcm`));
  for await (const { bytes } of largeRadiographs(
    await openImage(await readInput(file)).decode(),
    LARGE.side,
  )) {
    for (const [copy, path] of files.entries()) await writeFile(path, padded(bytes, 10_000 * copy));
    break;
  }
  return files;
}

/** Gives the milliseconds until these files' findings are known. */
type Way = (files: readonly string[]) => Promise<number>;

const inWorker =
  (screenEach: ScreenEach): Way =>
  async (files) => {
    const start = performance.now();
    for await (const { outcome } of screenEach(files.map((source) => ({ source }))))
      if (outcome.status !== 'screened') throw new Error(outcome.reason);
    return performance.now() - start;
  };

function throughApi(api: Client): Way {
  let copies = 0;
  return async (files) => {
    const bodies = await Promise.all(files.map(async (file) => padded(await readFile(file), ++copies)));
    const start = performance.now();
    await screenAt(api, ...bodies);
    return performance.now() - start;
  };
}

/** One study at a time, then in a batch. */
async function timeWarm(
  name: string,
  way: Way,
  sample: Sample,
  { rounds }: Options,
  show: Show,
  peer?: Peer,
): Promise<void> {
  const singles = Math.min(sample.batch, MOST_SINGLES);
  for (const size of [1, sample.batch]) {
    const batches = (round: number): string[][] =>
      size === 1 ? some(sample, singles, round * singles).map((file) => [file]) : [some(sample, size)];
    const hilum: Round = async (round) => {
      const times: number[] = [];
      for (const files of batches(round)) times.push((await way(files)) / size);
      return times;
    };
    const theirs = (form: Form, given = batches): Round | undefined =>
      peer && ((round) => peer.time({ form, batches: given(round) }));
    // On a CPU the paper's procedure takes most of a second a study, alone or in a batch.
    const plain = theirs('plain', peer?.device === 'gpu' ? batches : (round) => [some(sample, 1, round)]);
    const work = `${size === 1 ? 'A study' : `Each of ${size} studies`} ${name}, ${sample.name}`;
    show(await alternate(work, hilum, plain, { shortcuts: theirs('shortcuts'), rounds }));
  }
}

/** Whole runs of `hilum screen` and of the peer, from a cold start. */
async function timeCommand(
  name: string,
  files: readonly string[],
  rounds: number,
  options: Options,
  device: Device,
  show: Show,
): Promise<void> {
  const { python } = options;
  const costs: Record<'hilum' | Form, Cost[]> = { hilum: [], plain: [], shortcuts: [] };
  const forms: Form[] = files.length === 1 ? ['plain', 'shortcuts'] : ['shortcuts'];
  for (let round = 0; round < rounds; round++) {
    costs.hilum.push(await costOf(process.execPath, [...hilumCall('screen', options), ...files]));
    if (python !== undefined)
      for (const form of forms)
        costs[form].push(await costOf(python, [...peerArguments('screening', device), form, ...files]));
  }
  const each = (key: keyof Cost): number[][] =>
    Object.values(costs).map((side) => side.map((cost) => cost[key]));
  const work = `hilum screen on ${files.length === 1 ? 'one file' : `${files.length} files`}, ${name}`;
  show(compared(`${work}, from a cold start`, 's', each('seconds')));
  show(compared(`Peak memory of ${work}`, 'MB', process.platform === 'linux' ? each('megabytes') : [[]]));
}

export async function benchScreening(
  paths: readonly string[],
  given: BenchOptions,
  show: Show,
): Promise<void> {
  const options = { ...given, model: given.model ?? BUNDLED_PACK };
  const { device } = await chooseDevice(options.device).catch(blameCall);
  await withScratch(async (folder) => {
    const samples: Sample[] = [];
    await withPeer(options.python, 'screening', device, async (peer) => {
      await withScreener(options, async (_pack, screenEach) => {
        const files = await screenable(paths, screenEach);
        const batch = Math.max(Math.round(options.files / 10), 2);
        samples.push(
          { name: 'as given', files, batch },
          {
            name: `${LARGE.side} × ${LARGE.side}`,
            files: await enlarged(files[0], folder),
            batch: Math.ceil(batch / 5) + 1,
          },
        );
        for (const sample of samples)
          await timeWarm('from file to fused findings', inWorker(screenEach), sample, options, show, peer);
      });
      await withSite(options, async ({ api }) => {
        const way = throughApi(api);
        for (const sample of samples) await timeWarm('through the API', way, sample, options, show, peer);
      });
    });
    const [usual, large] = samples;
    for (const [sample, count, rounds] of [
      [usual, 1, options.rounds],
      [large, 1, 1],
      [usual, usual.batch, 1],
      [usual, Math.max(options.files, 2), 1],
      [large, large.batch, 1],
    ] as const)
      await timeCommand(sample.name, some(sample, count), rounds, options, device, show);
    await timeLaunches(samples, options, show);
  });
}
