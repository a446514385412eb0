// Makes one backup at a time, and remembers how the last one went.
import { rm } from 'node:fs/promises';
import { addAbortSignal, type Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { LimitFunction } from 'p-limit';
import { openTrail } from '../../access/trail.ts';
import { messageOf, Refusal, Stale } from '../../refusal.ts';
import { counted } from '../../wording.ts';
import type { Site } from '../../site.ts';
import { acting, type Actor } from '../../store/actor.ts';
import { withArchive, type Tally } from './archive.ts';
import { readKey } from './key.ts';
import { backupsIn, nextFile, prepareFolder, removePartials, saveBackup, type Backup } from './shelf.ts';

const PROGRESS_MILLISECONDS = 500;

export interface BackupState {
  /** Those in the folder that the settings name, newest first. */
  readonly backups: readonly Backup[];
  /** Null with no schedule. */
  readonly next: string | null;
  readonly running: { readonly since: string; readonly done: number; readonly total: number } | null;
  /** Why the last one failed. */
  readonly failure: string | null;
  /** How many stored files the last one found missing or changed. */
  readonly damaged: number;
}

export interface Backups {
  state(): Promise<BackupState>;
  /** Starts one into the settings' folder. The promise says whether it was made: why not is in the state. */
  save(by?: Actor): Promise<boolean>;
  /** Starts one for a caller who writes it. */
  stream(): Promise<Readable>;
  /** Resolves once none is under way. */
  ended(): Promise<unknown>;
  cancel(): Promise<void>;
  faults(): string[];
}

/** `inTurn` keeps deletions away while a backup is read. */
export function createBackups(site: Site, inTurn: LimitFunction): Backups {
  const { folder: data, settings, onChange } = site;
  const trail = openTrail(data.db);
  let run: { since: string; tally: Tally; cancelling: AbortController; ended: Promise<boolean> } | undefined;
  let [failure, damaged]: [string | null, number] = [null, 0];

  const record = (action: string, by: Actor): Promise<void> =>
    trail.record({ action, detail: by.via === 'hilum' ? 'schedule' : '' }, by);

  function start(by: Actor, work: (tally: Tally, signal: AbortSignal) => Promise<void>): Promise<boolean> {
    if (run) throw new Stale('A backup is under way. Wait for it, or cancel it.');
    const [tally, cancelling] = [{ done: 0, total: 0, damaged: 0 }, new AbortController()];
    const progress = setInterval(onChange, PROGRESS_MILLISECONDS);
    const ended = inTurn(work, tally, cancelling.signal)
      .then(
        () => {
          [failure, damaged] = [null, tally.damaged];
          return true;
        },
        async (error: unknown) => {
          if (cancelling.signal.aborted) return false;
          failure = messageOf(error);
          await record('failed-backup', by);
          return false;
        },
      )
      .finally(() => {
        run = undefined;
        clearInterval(progress);
        onChange();
      });
    run = { since: new Date().toISOString(), tally, cancelling, ended };
    onChange();
    return ended;
  }

  function save(by = acting()): Promise<boolean> {
    const { folder, keep, keyFile } = settings.current().backups;
    if (folder === undefined)
      throw new Refusal('Set a folder for backups first: backups.folder in the settings.');
    return start(by, async (tally, signal) => {
      const key = keyFile === undefined ? undefined : await readKey(keyFile);
      await prepareFolder(folder, data.path);
      await removePartials(folder, data.path);
      const file = nextFile(folder, data.path, key !== undefined);
      await withArchive(site, tally, (archive) => saveBackup(addAbortSignal(signal, archive), file, key));
      await record('backed-up', by);
      // An older backup may have the only good copy of a damaged file.
      if (tally.damaged > 0) return;
      const older = (await backupsIn(folder, data.path)).filter((backup) => backup.file !== file);
      for (const backup of older.slice(keep - 1)) await rm(backup.file, { force: true });
    });
  }

  const stream = (): Promise<Readable> =>
    new Promise((resolve, reject) => {
      void start(acting(), (tally, signal) => {
        const reading = withArchive(site, tally, (archive) => {
          resolve(addAbortSignal(signal, archive));
          return finished(archive);
        });
        reading.catch(reject);
        return reading;
      });
    });

  return {
    async state() {
      const running = run ? { since: run.since, done: run.tally.done, total: run.tally.total } : null;
      const { folder, everyHours } = settings.current().backups;
      // A folder that cannot be listed is reported by the next backup.
      const backups = folder === undefined ? [] : await backupsIn(folder, data.path).catch(() => []);
      // One from a clock that was ahead must not put off the next.
      const last = backups.map(({ at }) => Date.parse(at)).find((at) => at <= Date.now());
      const due = everyHours && (last === undefined ? Date.now() : last + everyHours * 3_600_000);
      return {
        backups,
        next: due ? new Date(due).toISOString() : null,
        running,
        failure,
        damaged: run?.tally.damaged ?? damaged,
      };
    },
    save,
    stream,
    ended: async () => run?.ended,
    async cancel() {
      run?.cancelling.abort();
      await run?.ended;
    },
    faults: () => [
      ...(failure === null ? [] : [`The last backup failed: ${failure}`]),
      ...(damaged === 0 ? [] : [damageWarning(damaged)]),
    ],
  };
}

export const damageWarning = (count: number): string =>
  `The last backup found ${counted(count, 'stored file')} missing or changed. Have the disk checked. Older backups are kept meanwhile.`;
