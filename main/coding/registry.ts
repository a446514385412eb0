// A report's road: bytes → store → queue → worker → store → event → registrar.
import { setImmediate as breathe } from 'node:timers/promises';
import { range } from 'd3-array';
import pLimit from 'p-limit';
import { sha256 } from '../../models/packs/folder.ts';
import { DEFAULT_TARGET, type Evidence, type Field } from '../../models/text/fields.ts';
import { Refusal } from '../refusal.ts';
import { isClutter } from '../screening/files.ts';
import type { DataFolder } from '../store/folder.ts';
import { workThrough, type QueueOptions } from '../store/queue.ts';
import { recordReports, type Arrived } from '../store/reports/arrivals.ts';
import type { StoredReport } from '../store/reports/history.ts';
import { enqueueReport, finishReportJobs, nextReportJobs } from '../store/reports/jobs.ts';
import type { Shelf } from '../tuning/packs/shelf.ts';
import { startCoder, type Coder } from './coder.ts';
import { pastedReport, readReports } from './intake/read.ts';
import type { Report, Unread } from './report.ts';
import { readTables, type Tables } from './tables.ts';

/** Reports go to the store, and to the model, this many at a time. */
const BATCH = 50;
/** The worker codes the next of these while one is stored. */
const BATCHES_AHEAD = 3;

export interface CodingSettings {
  readonly tables?: string;
  readonly accuracy?: number;
}

export type RegistryOptions = CodingSettings & QueueOptions;

export interface Intake extends Record<Arrived['status'], number> {
  readonly unread: Unread[];
  /** The ID under which the file's first report is stored. */
  first: string | null;
}

export interface Registry {
  readonly tables: Tables;
  /** The live pack's folder. */
  readonly model: string;
  /** Why the queue is not moving. */
  fault(): string | null;
  receive(bytes: Buffer, fileName: string, bulk: boolean): Promise<Intake>;
  paste(text: string): Promise<Arrived>;
  /** Null while the report has no codes from the pack in use. */
  explain(report: StoredReport): Promise<Record<Field, Evidence[]> | null>;
  /** Tells the windows that a report has changed. */
  announce(): void;
  stop(): Promise<void>;
}

export async function startRegistry(
  folder: DataFolder,
  shelf: Shelf,
  options: RegistryOptions,
): Promise<Registry> {
  const { db } = folder;
  const { onChange, accuracy: target = DEFAULT_TARGET } = options;
  const tables = await readTables(options.tables);

  // Started on first use, so that a fault in the coding pack never stops screening, and replaced between two uses.
  let coder: Coder | undefined;
  const inTurn = pLimit(1);
  const withCoder = <Result>(use: (ready: Coder) => Promise<Result>): Promise<Result> =>
    inTurn(async () => {
      const { id, folder: model } = shelf.live('reports');
      if (coder?.packId !== id) {
        coder?.stop();
        coder = startCoder({ model, tables: options.tables, target }, id);
      }
      return use(coder);
    });

  const queue = workThrough(options, async () => {
    const jobs = await nextReportJobs(db, BATCHES_AHEAD * BATCH);
    if (jobs.length === 0) return false;
    await withCoder(async (ready) => {
      const batches = range(0, jobs.length, BATCH).map((first) => jobs.slice(first, first + BATCH));
      const coded = batches.map((batch) => ready.code(batch.map(({ text }) => text)));
      void Promise.allSettled(coded); // A failure is met when its turn comes.
      for (const [index, batch] of batches.entries())
        await finishReportJobs(db, ready.packId, batch, await coded[index]);
    });
    return true;
  });

  function queued(): void {
    queue.wake();
    onChange();
  }

  return {
    tables,
    get model() {
      return shelf.live('reports').folder;
    },
    fault: () => queue.fault(),
    announce: onChange,

    async receive(bytes, fileName, bulk) {
      const intake: Intake = { imported: 0, revised: 0, repeated: 0, unread: [], first: null };
      if (isClutter(fileName)) return intake;
      const fileHash = sha256(bytes);
      const batch: Report[] = [];
      async function store(): Promise<void> {
        if (intake.first === null) await folder.keep(fileHash, bytes);
        const source = { fileName, fileHash, bulk: bulk || intake.first !== null || batch.length === BATCH };
        for (const { id, status } of await recordReports(db, batch.splice(0), source)) {
          intake[status]++;
          intake.first ??= id;
        }
        queued();
        // SQLite answers without yielding, and other requests must get their turn.
        await breathe();
      }
      await folder.holding([fileHash], async () => {
        // A copy, since a reader may take the memory that it is given, and the file is kept byte for byte.
        for await (const item of readReports(new Uint8Array(bytes), fileName))
          if ('reason' in item) intake.unread.push(item);
          else if (batch.push(item) === BATCH) await store();
        if (batch.length > 0) await store();
      });
      return intake;
    },

    async paste(text) {
      const report = pastedReport(text);
      if ('reason' in report) throw new Refusal(report.reason);
      const [arrived] = await recordReports(db, [report], { fileName: '', fileHash: null, bulk: false });
      queued();
      return arrived;
    },

    async explain({ id, text, result }) {
      if (result?.pack === shelf.live('reports').id)
        return (
          result.coding &&
          withCoder(async (ready) => (ready.packId === result.pack ? ready.explain(text) : null))
        );
      // One pack's words must not stand as the reasons for another's codes.
      await enqueueReport(db, id, false);
      queued();
      return null;
    },

    async stop() {
      const stopped = queue.stop();
      coder?.stop();
      await stopped;
      // The last step may have started it since.
      await inTurn(() => coder?.stop());
    },
  };
}
