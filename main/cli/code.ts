import { availableParallelism } from 'node:os';
import { range } from 'd3-array';
import { readCodingManifest } from '../../models/packs/coding-pack.ts';
import { FIELDS, type Coding } from '../../models/text/fields.ts';
import { startCoder, type Coder } from '../coding/coder.ts';
import { reportsAt } from '../coding/report-files.ts';
import type { Report, Unread } from '../coding/report.ts';
import { readTables, type Tables } from '../coding/tables.ts';
import { filesUnder } from '../screening/files.ts';
import { blameCall, Exit, percent, print, table } from './output.ts';

export interface CodeOptions {
  readonly json?: boolean;
  readonly model: string;
  readonly tables?: string;
  readonly accuracy: number;
}

type Coded = { readonly report: Report; readonly coding: Coding } | Unread;

const BATCH = { reports: 64, characters: 1e6 };
/** Beyond this many, the one process that reads and prints cannot keep them busy. */
const MOST_WORKERS = 8;

async function* batchesIn(paths: readonly string[]): AsyncGenerator<(Report | Unread)[]> {
  let batch: (Report | Unread)[] = [];
  let characters = 0;
  for (const path of paths)
    for await (const file of filesUnder(path))
      for await (const item of reportsAt(file)) {
        characters += 'text' in item ? item.text.length : 0;
        if (batch.push(item) < BATCH.reports && characters < BATCH.characters) continue;
        yield batch;
        [batch, characters] = [[], 0];
      }
  if (batch.length > 0) yield batch;
}

async function codeBatch(coder: Coder, batch: readonly (Report | Unread)[]): Promise<Coded[]> {
  const codings = await coder.code(batch.flatMap((item) => ('text' in item ? item.text : [])));
  let next = 0;
  return batch.map((item) => {
    if ('reason' in item) return item;
    const coding = codings[next++];
    return 'status' in coding ? { id: item.id, reason: coding.reason } : { report: item, coding };
  });
}

/** Codes the reports in `paths` on every core, and hands over each result in order. Returns the pack's ID. */
export async function codeFiles(
  paths: readonly string[],
  { model, tables, accuracy }: CodeOptions,
  take: (result: Coded, pack: string) => void,
): Promise<string> {
  const { id: packId } = await readCodingManifest(model).catch(blameCall);
  const coders = range(Math.min(availableParallelism(), MOST_WORKERS)).map(() =>
    startCoder({ model, tables, target: accuracy }, packId),
  );
  coders[0].warm();
  const pending: Promise<Coded[]>[] = [];
  const takeOldest = async (): Promise<void> =>
    (await pending.shift()?.catch(blameCall))?.forEach((result) => take(result, packId));
  try {
    let turn = 0;
    for await (const batch of batchesIn(paths)) {
      const coded = codeBatch(coders[turn++ % coders.length], batch);
      coded.catch(() => undefined); // Its failure is met when its turn comes.
      if (pending.push(coded) > 2 * coders.length) await takeOldest();
    }
    while (pending.length > 0) await takeOldest();
    return packId;
  } finally {
    for (const coder of coders) coder.stop();
  }
}

function describe({ id, warnings }: Report, coding: Coding, { names }: Tables): string {
  const rows = FIELDS.map((field) => {
    const { code, confidence, review } = coding[field];
    return [
      `  ${field}`,
      code ?? '–',
      percent(confidence).padStart(6),
      review ? 'review' : '',
      names[field].get(code ?? '') ?? '',
    ];
  });
  return [id, table(rows), ...[...coding.reasons, ...warnings].map((reason) => `  ${reason}`), ''].join('\n');
}

export async function code(paths: readonly string[], options: CodeOptions): Promise<void> {
  const tables = options.json ? undefined : await readTables(options.tables).catch(blameCall);
  await codeFiles(paths, options, (result, pack) => {
    if ('reason' in result) {
      print(
        options,
        { id: result.id, status: 'refused', reason: result.reason },
        `${result.id}: refused. ${result.reason}\n`,
      );
      process.exitCode = Exit.refused;
      return;
    }
    const { report, coding } = result;
    print(
      options,
      { id: report.id, status: 'coded', ...coding, warnings: report.warnings, pack },
      tables ? describe(report, coding, tables) : '',
    );
  });
}
