import { readManifest, type PackDescription } from '../../models/packs/manifest.ts';
import { supervise, type Supervisor } from '../worker/supervisor.ts';
import { blameCall, noteDevice } from './output.ts';
import type { ScreenOptions } from './screen.ts';

/** Lends a command a worker that has loaded its --model on its --device. */
export async function withWorker(
  { model, device, precision }: ScreenOptions,
  use: (pack: PackDescription, worker: Supervisor) => Promise<void>,
): Promise<void> {
  const pack = await readManifest(model).catch(blameCall);
  const worker = supervise({ model: { pack: model, id: pack.id, device, precision }, onDevice: noteDevice });
  try {
    await worker.ready().catch(blameCall);
    await use(pack, worker);
  } finally {
    worker.stop();
  }
}
