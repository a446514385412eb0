// Takes one destination's results to it, so that no destination waits for another.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { sendFiles } from '../gateway/send.ts';
import { messageOf } from '../refusal.ts';
import type { Site } from '../site.ts';
import { KINDS } from '../store/deliveries/editions.ts';
import {
  isQueued,
  nextDelivery,
  readBacklog,
  recordFailure,
  recordSent,
  type Backlog,
} from '../store/deliveries/queue.ts';
import type { DeliveryRow } from '../store/deliveries/schema.ts';
import { syncFolder } from '../store/durable.ts';
import { workThrough } from '../store/queue.ts';
import { readStudy } from '../store/studies/read.ts';
import type { Study } from '../store/studies/study.ts';
import type { Press, ResultFile } from './press.ts';
import type { Destination } from './settings.ts';
import { editionOf, withheld } from './statement.ts';
import { counted } from '../wording.ts';

export interface Courier {
  readonly destination: Destination;
  /** Why its queue is not moving. */
  fault(): string | null;
  /** Call it after the queue has changed. It breaks off a delivery that was withdrawn. */
  review(): Promise<void>;
  /** Ends a rest after failures. */
  hurry(): void;
  stop(): Promise<void>;
}

/** In seconds. A result that keeps failing steps back further than its destination, and so lets others by. */
const LONGEST_WAIT = { delivery: 600, destination: 60 };
const afterBackOff = (failures: number, longest: number): number =>
  Date.now() + 1000 * Math.min(2 ** failures, longest);

/** The group may read them, since another program is to collect them. */
async function saveFiles(folder: string, files: readonly ResultFile[]): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o750 });
  for (const { name, bytes } of files) await writeFileAtomic(join(folder, name), bytes, { mode: 0o640 });
  await syncFolder(folder);
}

export function startCourier(site: Site, destination: Destination, press: Press): Courier {
  const { db } = site.folder;
  const { name, folder, peer } = destination;
  const stopping = new AbortController();
  let underWay: { delivery: DeliveryRow; withdrawal: AbortController } | undefined;
  let backlog: Backlog = { waiting: 0, error: null };
  let rest = { failures: 0, until: 0 };
  let alarm: NodeJS.Timeout | undefined;

  /** The queue follows a decision a moment later, so the study itself has the last word. */
  async function stillOwed({ study: id, edition }: DeliveryRow): Promise<Study | undefined> {
    const study = await readStudy(db, id);
    return study && !withheld(study) && editionOf(study) === edition ? study : undefined;
  }

  async function deliver(delivery: DeliveryRow, study: Study, signal: AbortSignal): Promise<boolean> {
    const files = await Promise.all(KINDS.map((kind) => press(study, kind)));
    if (signal.aborted || !(await stillOwed(delivery))) return false;
    if (peer)
      await sendFiles(
        peer,
        site.settings.current().aeTitle,
        files.map(({ bytes }) => bytes),
        signal,
      );
    else if (folder) await saveFiles(folder, files);
    return true;
  }

  async function attempt(delivery: DeliveryRow, study: Study): Promise<void> {
    underWay = { delivery, withdrawal: new AbortController() };
    const { signal } = underWay.withdrawal;
    try {
      if (stopping.signal.aborted || !(await deliver(delivery, study, signal))) return;
    } catch (error) {
      if (signal.aborted) return;
      rest = { failures: rest.failures + 1, until: afterBackOff(rest.failures, LONGEST_WAIT.destination) };
      const due = new Date(afterBackOff(delivery.attempts + 1, LONGEST_WAIT.delivery));
      await recordFailure(db, delivery, messageOf(error), due);
      return;
    } finally {
      underWay = undefined;
    }
    rest = { failures: 0, until: 0 };
    await recordSent(db, delivery);
  }

  const queue = workThrough(site, async () => {
    clearTimeout(alarm);
    backlog = await readBacklog(db, name);
    const delivery = await nextDelivery(db, name);
    if (!delivery) return false;
    const wait = Math.max(Date.parse(delivery.due_at), rest.until) - Date.now();
    const study = wait > 0 ? undefined : await stillOwed(delivery);
    if (!study) {
      alarm = setTimeout(() => queue.wake(), Math.min(Math.max(wait, 100), 60_000));
      return false;
    }
    await attempt(delivery, study);
    backlog = await readBacklog(db, name);
    return true;
  });

  return {
    destination,
    fault() {
      const cause = queue.fault() ?? backlog.error;
      return (
        cause && `Results are not reaching ${name} (${counted(backlog.waiting, 'result')} waiting): ${cause}`
      );
    },
    async review() {
      const current = underWay;
      if (current && !(await isQueued(db, current.delivery))) current.withdrawal.abort();
      backlog = await readBacklog(db, name);
      queue.wake();
    },
    hurry() {
      rest = { failures: 0, until: 0 };
      queue.wake();
    },
    async stop() {
      stopping.abort();
      underWay?.withdrawal.abort();
      await queue.stop();
      clearTimeout(alarm);
    },
  };
}
