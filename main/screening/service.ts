// A study's road: bytes → store → queue → worker → store → event.
import type { DeviceChoice, DeviceRequest } from '../../models/engine/device.ts';
import { sha256 } from '../../models/packs/folder.ts';
import { readManifest, type PackDescription } from '../../models/packs/manifest.ts';
import { Refusal, refused, type Refused } from '../refusal.ts';
import { recordArrival, type Arrival } from '../store/arrivals.ts';
import type { DataFolder } from '../store/folder.ts';
import { finishJob, nextJob } from '../store/jobs.ts';
import { workThrough, type QueueOptions } from '../store/queue.ts';
import type { Jobs } from '../worker/protocol.ts';
import { supervise } from '../worker/supervisor.ts';
import { scoredFindings } from './findings.ts';
import { openImage } from './picture.ts';

export type Received = { readonly status: 'imported' | 'repeated'; readonly study: string } | Refused;

export interface Screening {
  readonly pack: PackDescription;
  /** `device` is null until the model has loaded. `fault` says why the queue is not moving. */
  health(): { device: DeviceChoice | null; fault: string | null };
  receive(bytes: Buffer, as: Omit<Arrival, 'hash' | 'header'>): Promise<Received>;
  display(hash: string): Promise<Jobs['display']['output']>;
  stop(): Promise<void>;
}

export interface ScreeningOptions extends QueueOptions {
  readonly model: string;
  readonly device: DeviceRequest;
  readonly onDevice: (choice: DeviceChoice) => void;
}

export async function startScreening(folder: DataFolder, options: ScreeningOptions): Promise<Screening> {
  const { onChange } = options;
  const pack = await readManifest(options.model);
  let device: DeviceChoice | null = null;
  const screener = supervise({
    model: { pack: options.model, id: pack.id, device: options.device },
    onDevice(choice) {
      device = choice;
      options.onDevice(choice);
      onChange();
    },
  });
  // A worker of its own, so that opening a study never waits behind the queue.
  const decoder = supervise();

  const queue = workThrough(options, async () => {
    await screener.ready();
    const hash = await nextJob(folder.db);
    if (hash === undefined) return false;
    const outcome = await screener.run('screen', folder.pathOf(hash));
    await finishJob(folder.db, hash, {
      pack: pack.id,
      status: outcome.status,
      reason: outcome.status === 'screened' ? null : outcome.reason,
      findings: outcome.status === 'screened' ? scoredFindings(pack.manifest, outcome.scores) : [],
    });
    return true;
  });
  if (!options.paused) void decoder.ready();

  return {
    pack,
    health: () => ({ device, fault: queue.fault() }),
    async receive(bytes, as) {
      try {
        const { header } = openImage(bytes);
        if (!header.hasImage) throw new Refusal('The DICOM file holds no image.');
        const hash = sha256(bytes);
        await folder.keep(hash, bytes);
        const { study, repeated } = await recordArrival(folder.db, { ...as, hash, header });
        queue.wake();
        onChange();
        return { status: repeated ? 'repeated' : 'imported', study };
      } catch (error) {
        return refused(error);
      }
    },
    display: (hash) => decoder.run('display', folder.pathOf(hash)),
    async stop() {
      const stopped = queue.stop();
      screener.stop();
      decoder.stop();
      await stopped;
    },
  };
}
