import { join } from 'node:path';
import { createExtractor } from '../../../models/cxr/screener.ts';
import { flatten, unflatten, type Network } from '../../../models/cxr/training/trunk.ts';
import { courseFor, networkOf, withNetwork } from '../../../models/cxr/tuning/networks.ts';
import { meanAucOf, scoreCases } from '../../../models/cxr/tuning/scoring.ts';
import type { Device } from '../../../models/engine/program.ts';
import { packedPrecision, type Pack } from '../../../models/packs/pack.ts';
import { trainAhead } from '../../training/ahead.ts';
import { openWorkspace } from '../../training/workspace.ts';
import { runFolder } from '../folders.ts';
import type { ScreeningJob } from '../job.ts';
import type { Cases, Images } from './images.ts';
import { CHECKPOINT_SECONDS, type Journal } from './journal.ts';

interface Lesson {
  readonly training: Cases;
  /** For the curve. */
  readonly watched: Cases;
  readonly pixelsOf: Images['pixelsOf'];
  readonly device: Device;
}

/** The trunks come back rounded as the pack will hold them, so that thresholds are set on its own scores. */
export async function retrainNetworks(
  start: Pack,
  { data, epochs }: ScreeningJob,
  { training, watched, pixelsOf, device }: Lesson,
  journal: Journal,
): Promise<Pack> {
  const examples = training.flatMap(({ images, ...item }) =>
    images.map((image) => ({ ...item, boxes: [], pixels: () => pixelsOf(image) })),
  );
  async function look(pack: Pack, share: number): Promise<void> {
    const extractor = await createExtractor(pack.trunks, pack.manifest.preprocessing, device);
    journal.plot(
      'auc',
      share,
      meanAucOf(await scoreCases(pack, watched, (image) => extractor.run(pixelsOf(image)))),
    );
    await extractor.release();
  }

  const count = start.trunks.length;
  let pack = start;
  for (const [trunk, { architecture }] of start.trunks.entries()) {
    const workspace = await openWorkspace(join(runFolder(data), `network${trunk}`));
    const stage = count === 1 ? 'Training the network' : `Training network ${trunk + 1} of ${count}`;
    const train = async (): Promise<Network> =>
      trainAhead(networkOf(pack, trunk), examples, courseFor(pack, trunk, epochs), {
        device,
        checkpoints: await workspace.checkpoints(CHECKPOINT_SECONDS),
        report(progress) {
          journal.report({ ...progress, stage });
          journal.plot('loss', (trunk + progress.done / progress.total) / count, progress.loss);
        },
        afterEpoch: (done, network) =>
          look(withNetwork(pack, trunk, network), (trunk + done / epochs) / count),
      });
    const trained = await workspace.stage('trained', async () => flatten(await train()), packedPrecision);
    pack = withNetwork(pack, trunk, unflatten(architecture, trained));
  }
  return pack;
}
