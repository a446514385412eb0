// Coding and training through each interface, on the user's reports and on ten times as many.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { range } from 'd3-array';
import type { BenchOptions } from '../cli/bench.ts';
import { note, WrongCall } from '../cli/output.ts';
import { reportsAt } from '../coding/report-files.ts';
import type { Report } from '../coding/report.ts';
import { withScratch } from '../tuning/packs/upload.ts';
import { timeCoding } from './coding.ts';
import { timePaperEpoch } from './paper-epoch.ts';
import { startPeer, withPeer, type Peer } from './peer.ts';
import { timeReportTraining } from './report-training.ts';
import { alternate, type Round, type Show } from './timing.ts';

/** The same work for both sides. Each turn gets a file of reports that neither has seen. */
interface Row {
  readonly work: string;
  readonly count: number;
  /** Whether the peer too must start first. */
  readonly cold: boolean;
  /** What test/bench/coding_peer.py takes. */
  readonly request: object;
  readonly plain?: boolean;
  readonly hilum: (file: string) => Promise<unknown>;
}

export interface ReportBench {
  /** How many reports the user gave. */
  readonly usual: number;
  readonly time: (row: Row) => Promise<void>;
}

/** A longer row has one round. */
const MOST_REPEATED = 1000;

async function readAll(path: string): Promise<Report[]> {
  const reports: Report[] = [];
  for await (const item of reportsAt(path)) if (!('reason' in item)) reports.push(item);
  if (reports.length === 0) throw new WrongCall(`${path} has no report that Hilum can read.`);
  return reports;
}

function benchOn(
  reports: readonly Report[],
  out: string,
  { python, rounds }: BenchOptions,
  show: Show,
  peer?: Peer,
): ReportBench {
  let copies = 0;
  function line(index: number): string {
    const { text, labels } = reports[index % reports.length];
    return JSON.stringify({ id: String(++copies), text: `${text} ${copies}`, ...labels });
  }
  const file = join(out, 'reports.jsonl');

  async function time({ work, count, cold, request, plain = true, hilum }: Row): Promise<void> {
    const [unit, milliseconds] = count === 1 ? (['ms', 1] as const) : (['s', 1000] as const);
    const ours: Round = async () => {
      await writeFile(file, range(count).map(line).join('\n'));
      const start = performance.now();
      await hilum(file);
      return [(performance.now() - start) / milliseconds];
    };
    const theirs = (shortcuts: boolean): Round | undefined =>
      peer &&
      (async () => {
        const start = performance.now();
        const used = cold && python !== undefined ? await startPeer(python, 'coding') : peer;
        const started = performance.now() - start;
        const [spent] = await used.time({ ...request, reports: file, out, shortcuts });
        if (used !== peer) used.stop();
        return [(started + spent) / milliseconds];
      });
    const plainTurn = plain ? theirs(false) : undefined;
    let extrapolated: Promise<number[]> | undefined;
    const long = count > MOST_REPEATED || 'recipe' in request;
    show(
      await alternate(
        work,
        ours,
        count === 1 ? plainTurn : plainTurn && (() => (extrapolated ??= plainTurn(0))),
        {
          shortcuts: theirs(true),
          rounds: long ? 1 : rounds,
          warmUp: !cold && !long,
          unit,
        },
      ),
    );
  }
  return { usual: reports.length, time };
}

export async function benchReports(options: BenchOptions, show: Show): Promise<void> {
  const { python, reports: path, generated = 0, only } = options;
  if (path === undefined) return timePaperEpoch(generated, options.asText === true, show);
  const reports = await readAll(path);
  await withScratch((out) =>
    withPeer(python, 'coding', 'cpu', async (peer) => {
      if (peer)
        note("The plain peer's time is extrapolated from its first three batches, once for each row.");
      const bench = benchOn(reports, out, options, show, peer);
      if (only !== 'training') await timeCoding(bench, options.model);
      if (only !== 'coding') await timeReportTraining(bench);
    }),
  );
}
