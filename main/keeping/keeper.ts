// Backups, retention and deletion. They take turns, so that no backup lacks a file that its database names.
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { messageOf, Refusal, Stale } from '../refusal.ts';
import type { Site } from '../site.ts';
import { HILUM } from '../store/actor.ts';
import { workThrough } from '../store/queue.ts';
import { isOpenToOthers } from '../store/rights.ts';
import { createBackups, type Backups } from './backup/service.ts';
import { deleteRecords, finishDeletions, type Deleted } from './deletion.ts';
import { deleteExpired } from './retention.ts';

// In milliseconds.
const TICK = 1000;
const PATIENCE = 30_000;
const RETRY = { deletion: 60_000, backup: 900_000 };
const RETENTION = 3_600_000;

const OPEN = 'Other users of this machine can read the data folder. Let the user who runs Hilum own it.';
const UNFINISHED = 'A deletion has yet to remove its last traces. Hilum keeps trying.';

export interface Keeper {
  readonly backups: Backups;
  /** Resolves once no trace is left. */
  deletePatient(records: readonly string[]): Promise<Deleted>;
  /** In words for an admin: what is not working. */
  faults(): string[];
  stop(): Promise<void>;
}

export async function startKeeper(site: Site): Promise<Keeper> {
  const { folder, settings, onChange } = site;
  const inTurn = pLimit(1);
  const backups = createBackups(site, inTurn);
  const open = await isOpenToOthers(folder.path);
  const due = { deletion: Infinity, backup: 0, retention: 0 };
  let unfinished: string | null = null;
  let stopped = false;

  async function finish(): Promise<void> {
    unfinished = await finishDeletions(folder).then(
      () => null,
      (error: unknown) => `${UNFINISHED} ${messageOf(error)}`,
    );
    due.deletion = unfinished === null ? Infinity : Date.now() + RETRY.deletion;
    onChange();
  }

  async function backUp(): Promise<void> {
    due.backup = Date.now() + RETRY.backup;
    const { next, running } = await backups.state();
    if (running) due.backup = 0;
    else if (next === null) return;
    else if (Date.parse(next) > Date.now()) due.backup = Math.min(due.backup, Date.parse(next));
    else if (!stopped && (await backups.save(HILUM))) due.backup = 0;
  }

  async function expire(): Promise<void> {
    const rule = settings.current().retention;
    if (rule.days !== undefined || rule.gigabytes !== undefined) {
      await deleteExpired(folder, rule, () => !stopped && settings.current().retention === rule).finally(
        finish,
      );
    }
    if (settings.current().retention === rule) due.retention = Date.now() + RETENTION;
  }

  await finish();
  const clock = workThrough(site, async () => {
    if (due.deletion <= Date.now()) await inTurn(finish);
    if (due.backup <= Date.now()) await backUp();
    if (due.retention <= Date.now()) await inTurn(expire);
    return false;
  });
  const ticking = setInterval(() => clock.wake(), TICK);
  settings.follow(() => {
    due.backup = due.retention = 0;
    clock.wake();
  });

  return {
    backups,
    async deletePatient(records) {
      if ((await Promise.race([backups.ended(), sleep(PATIENCE, 'late', { ref: false })])) === 'late')
        throw new Stale('A backup is under way, so nothing was deleted. Wait for it, or cancel it.');
      return inTurn(async () => {
        const deleted = await deleteRecords(folder, records);
        await finish();
        if (unfinished !== null) throw new Refusal(`The patient's records have gone. ${unfinished}`);
        return deleted;
      });
    },
    faults: () => [
      ...[folder.damage()?.message, unfinished, open && OPEN].filter((fault) => typeof fault === 'string'),
      ...[clock.fault()].flatMap((cause) => (cause ? `Backups or retention have stopped: ${cause}` : [])),
      ...backups.faults(),
    ],
    async stop() {
      stopped = true;
      clearInterval(ticking);
      await Promise.all([clock.stop(), backups.cancel()]);
      await inTurn(() => undefined);
    },
  };
}
