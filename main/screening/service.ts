// A study's road: bytes → store → queue → worker → store → event.
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { PrecisionRequest } from '../../models/cxr/precision.ts';
import type { DeviceRequest } from '../../models/engine/device.ts';
import { sha256 } from '../../models/packs/folder.ts';
import { Manifest, type PackDescription } from '../../models/packs/manifest.ts';
import { deviceFor } from '../doctor/settings.ts';
import { DECODER } from '../locations.ts';
import { Missing, Refusal, refused, type Refused } from '../refusal.ts';
import type { Site } from '../site.ts';
import { workThrough } from '../store/queue.ts';
import { knownInstance, recordArrival, type Arrival, type Origin } from '../store/studies/arrivals.ts';
import { finishJob, nextJob } from '../store/studies/jobs.ts';
import { studyOfInstance } from '../store/studies/read.ts';
import type { Shelf } from '../tuning/packs/shelf.ts';
import type { EngineChoice, Jobs } from '../worker/protocol.ts';
import { supervise, type Supervisor } from '../worker/supervisor.ts';
import { resultOf } from './findings.ts';
import { openImage, type Picture } from './picture.ts';
import type { Shown } from './shown.ts';

export type Received = { readonly status: 'imported' | 'repeated'; readonly study: string } | Refused;

export interface Screening {
  /** The live one, which a promotion or a rollback changes. */
  readonly pack: PackDescription;
  /** How a worker loads that pack. */
  readonly model: Jobs['load']['input'];
  /** `device` is null until the model has loaded. `fault` says why the queue is not moving. */
  health(): { device: EngineChoice | null; fault: string | null };
  /** Resolves once the file and its record would survive a power cut. A fault of the disk is thrown. */
  receive(bytes: Buffer, origin: Origin): Promise<Received>;
  /** A stored image's default display. */
  display(hash: string): Promise<Picture>;
  /** One of its frames, at full depth. */
  show(hash: string, frame: number): Promise<Shown>;
  stop(): Promise<void>;
}

export interface ScreeningOptions {
  readonly device: DeviceRequest;
  readonly precision?: PrecisionRequest;
  readonly onDevice: (choice: EngineChoice) => void;
}

function orRefuse<Result extends { status: 'shown' }>(outcome: Result | Refused): Result {
  if (outcome.status === 'refused') throw new Refusal(outcome.reason);
  return outcome;
}

export function startScreening(site: Site, shelf: Shelf, options: ScreeningOptions): Screening {
  const { folder, settings, onChange } = site;
  const { db } = folder;
  function wanted(): Pick<Screening, 'pack' | 'model'> {
    const { id, folder: pack, manifest } = shelf.live('cxr');
    const { devices } = settings.current();
    const device = deviceFor(devices.screening, options.device);
    const precision = options.precision ?? devices.precision;
    return { pack: { id, manifest: Manifest.parse(manifest) }, model: { pack, id, device, precision } };
  }
  let current = wanted();
  let device: EngineChoice | null = null;
  let screener: (Supervisor & typeof current) | undefined;
  function onDevice(choice: EngineChoice): void {
    device = choice;
    options.onDevice(choice);
    onChange();
  }
  // A worker of its own, so that opening a study never waits behind the queue.
  const decoder = supervise({ script: DECODER });

  const queue = workThrough(site, async () => {
    // Between two jobs, so that each result names the pack that made it.
    if (screener?.model !== current.model) {
      screener?.stop();
      screener = { ...supervise({ model: current.model, onDevice }), ...current };
    }
    await screener.ready();
    const hash = await nextJob(db);
    if (screener.model !== current.model) return true;
    if (hash === undefined) return false;
    const outcome = await screener.run('examine', folder.pathOf(hash));
    await finishJob(db, hash, resultOf(screener.pack, outcome));
    return true;
  });
  function follow(): void {
    const next = wanted();
    if (isDeepStrictEqual(next.model, current.model)) return;
    current = next;
    queue.wake();
  }
  shelf.follow(follow);
  settings.follow(follow);
  if (!site.paused) void decoder.ready();

  // One at a time, or two copies of an instance that came together would leave a file with no record.
  const inTurn = pLimit(1);
  const store = (arrival: Arrival, bytes: Buffer): ReturnType<typeof recordArrival> =>
    inTurn(() =>
      folder.holding([arrival.hash], async () => {
        const { hash } = (await knownInstance(db, arrival)) ?? arrival;
        if (hash === arrival.hash) await folder.keep(hash, bytes);
        return recordArrival(db, arrival);
      }),
    );

  async function pathOf(hash: string): Promise<string> {
    if ((await studyOfInstance(db, hash)) === undefined) throw new Missing('There is no such image.');
    return folder.pathOf(hash);
  }

  return {
    get pack() {
      return current.pack;
    },
    get model() {
      return current.model;
    },
    health: () => ({ device, fault: queue.fault() }),
    async receive(bytes, origin) {
      try {
        const { header, content } = openImage(bytes);
        if (!header.hasImage) throw new Refusal('The DICOM file holds no image.');
        const hash = sha256(bytes);
        const arrival = { ...origin, hash, content: content === bytes ? hash : sha256(content), header };
        const { study, repeated } = await store(arrival, bytes);
        queue.wake();
        onChange();
        return { status: repeated ? 'repeated' : 'imported', study };
      } catch (error) {
        return refused(error);
      }
    },
    display: async (hash) => orRefuse(await decoder.run('display', await pathOf(hash))).picture,
    show: async (hash, frame) =>
      orRefuse(await decoder.run('show', { path: await pathOf(hash), frame })).image,
    async stop() {
      const stopped = queue.stop();
      screener?.stop();
      decoder.stop();
      await stopped;
    },
  };
}
