import { availableParallelism, cpus } from 'node:os';
import { range } from 'd3-array';
import { chooseDevice } from '../../models/engine/device.ts';
import { readPack } from '../../models/packs/pack.ts';
import { measureMemory, timeApi, timeColdStart } from '../bench/interfaces.ts';
import { timePass } from '../bench/network.ts';
import { startPeer } from '../bench/peer.ts';
import { alternate, timeEach, type Measurement } from '../bench/timing.ts';
import { filesUnder } from '../screening/files.ts';
import { blameCall, note, print, WrongCall } from './output.ts';
import { withScreener, type ScreenOptions } from './screen.ts';

export interface BenchOptions extends ScreenOptions {
  readonly python?: string;
  readonly files: number;
}

const STUDIES_A_ROUND = 5;
const MOST_FILES = 100;

function describe({ work, unit, hilum, peer, ratio }: Measurement): string {
  const figure = (value: number): string => `${value.toFixed(value < 100 ? 1 : 0)} ${unit}`;
  const against = peer && ratio ? `; PyTorch ${figure(peer)}, so ${ratio.toFixed(2)}× as fast` : '';
  return `${work}: ${hilum === null ? 'not measured on this system' : figure(hilum)}${against}`;
}

export async function bench(paths: readonly string[], options: BenchOptions): Promise<void> {
  const show = (measurement: Measurement): void => {
    print(options, measurement, describe(measurement));
  };
  const threads = availableParallelism();
  const peer =
    options.python === undefined ? undefined : await startPeer(options.python, threads).catch(blameCall);
  note(
    `${threads} cores of ${cpus()[0].model}; ${peer ? `PyTorch ${peer.version} on the CPU` : 'give --python to time PyTorch too'}.`,
  );

  const files: string[] = [];
  const some = (count: number, from = 0): string[] =>
    range(from, from + count).map((index) => files[index % files.length]);
  try {
    await withScreener(options, async (_pack, screen) => {
      // A file that is turned away costs less than one that is screened, and would flatter the figures.
      for (const path of paths)
        for await (const file of filesUnder(path))
          if (files.length < MOST_FILES && (await screen(file)).status === 'screened') files.push(file);
      if (files.length === 0) throw new WrongCall('None of those files can be screened.');
      const studies = (round: number): string[] => some(STUDIES_A_ROUND, round * STUDIES_A_ROUND);
      show(
        await alternate(
          'A study, from its file to fused findings',
          (round) => timeEach(studies(round), screen),
          peer && ((round) => peer.time({ studies: studies(round) })),
        ),
      );
    });
    const [{ trunks }, { device }] = await Promise.all([
      readPack(options.model),
      chooseDevice(options.device),
    ]);
    show(await timePass(trunks[0], device, peer));
  } finally {
    peer?.stop();
  }
  show(await timeApi(files, options));
  show(await timeColdStart(files[0], options));
  for (const count of [10, options.files]) show(await measureMemory(some(count), options));
}
