import { range } from 'd3-array';
import { chooseDevice } from '../../models/engine/device.ts';
import type { BenchOptions } from '../cli/bench.ts';
import { blameCall, WrongCall } from '../cli/output.ts';
import { withScreener, type ScreenOptions } from '../cli/screen.ts';
import { BUNDLED_PACK } from '../locations.ts';
import { filesUnder } from '../screening/files.ts';
import { measureMemory, timeApi, timeColdStart } from './interfaces.ts';
import { withPeer, type Peer } from './peer.ts';
import { alternate, timeEach, type Show } from './timing.ts';

const STUDIES_A_ROUND = 5;
const MOST_FILES = 100;

async function timeScreening(
  paths: readonly string[],
  options: BenchOptions & ScreenOptions,
  show: Show,
  peer?: Peer,
): Promise<void> {
  const files: string[] = [];
  const some = (count: number, from = 0): string[] =>
    range(from, from + count).map((index) => files[index % files.length]);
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
  show(await timeApi(files, options));
  show(await timeColdStart(files[0], options));
  for (const count of [10, options.files]) show(await measureMemory(some(count), options));
}

export async function benchScreening(
  paths: readonly string[],
  options: BenchOptions,
  show: Show,
): Promise<void> {
  const { device } = await chooseDevice(options.device).catch(blameCall);
  await withPeer(options.python, 'screening', device, (peer) =>
    timeScreening(paths, { ...options, model: options.model ?? BUNDLED_PACK }, show, peer),
  );
}
