// A study's road: bytes → store → queue → worker → store → event.
import { setTimeout as sleep } from 'node:timers/promises';
import type { DeviceChoice, DeviceRequest } from '../../models/engine/device.ts';
import { readManifest, sha256, type PackDescription } from '../../models/packs/manifest.ts';
import { messageOf, Refusal, refused, type Refused } from '../refusal.ts';
import { recordArrival, type Arrival } from '../store/arrivals.ts';
import type { DataFolder } from '../store/folder.ts';
import { finishJob, nextJob } from '../store/jobs.ts';
import type { Jobs } from '../worker/protocol.ts';
import { supervise } from '../worker/supervisor.ts';
import { scoredFindings } from './findings.ts';
import { openImage } from './picture.ts';

const RETRY_MILLISECONDS = 5000;

export type Received = { readonly status: 'imported' | 'repeated'; readonly study: string } | Refused;

export interface Screening {
  readonly pack: PackDescription;
  /** `device` is null until the model has loaded. `fault` says why the queue is not moving. */
  health(): { device: DeviceChoice | null; fault: string | null };
  receive(bytes: Buffer, as: Omit<Arrival, 'hash' | 'header'>): Promise<Received>;
  display(hash: string): Promise<Jobs['display']['output']>;
  stop(): Promise<void>;
}

export interface ScreeningOptions {
  readonly model: string;
  readonly device: DeviceRequest;
  readonly onDevice: (choice: DeviceChoice) => void;
  readonly onChange: () => void;
}

export async function startScreening(folder: DataFolder, options: ScreeningOptions): Promise<Screening> {
  const { onChange } = options;
  const pack = await readManifest(options.model);
  let device: DeviceChoice | null = null;
  let fault: string | null = null;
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
  const stopping = new AbortController();
  let wake = (): void => undefined;

  async function screenNext(): Promise<void> {
    await screener.ready();
    if (fault !== null) onChange();
    fault = null;
    const woken = new Promise<void>((resolve) => (wake = resolve));
    const hash = await nextJob(folder.db);
    if (hash === undefined) return stopping.signal.aborted ? undefined : woken;
    const outcome = await screener.run('screen', folder.pathOf(hash));
    await finishJob(folder.db, hash, {
      pack: pack.id,
      status: outcome.status,
      reason: outcome.status === 'screened' ? null : outcome.reason,
      findings: outcome.status === 'screened' ? scoredFindings(pack.manifest, outcome.scores) : [],
    });
    onChange();
  }

  async function work(): Promise<void> {
    while (!stopping.signal.aborted) {
      try {
        await screenNext();
      } catch (error) {
        // A full disk or a damaged pack is no file's fault: the jobs stay, and wait for it to be mended.
        fault = messageOf(error);
        onChange();
        await sleep(RETRY_MILLISECONDS, undefined, { signal: stopping.signal }).catch(() => undefined);
      }
    }
  }
  const working = work();
  void decoder.ready();

  return {
    pack,
    health: () => ({ device, fault }),
    async receive(bytes, as) {
      try {
        const { header } = openImage(bytes);
        if (!header.hasImage) throw new Refusal('The DICOM file holds no image.');
        const hash = sha256(bytes);
        await folder.keep(hash, bytes);
        const { study, repeated } = await recordArrival(folder.db, { ...as, hash, header });
        wake();
        onChange();
        return { status: repeated ? 'repeated' : 'imported', study };
      } catch (error) {
        return refused(error);
      }
    },
    display: (hash) => decoder.run('display', folder.pathOf(hash)),
    async stop() {
      stopping.abort();
      wake();
      screener.stop();
      decoder.stop();
      await working;
    },
  };
}
