import { pMapIterable } from 'p-map';
import type { PackDescription } from '../../models/packs/manifest.ts';
import { FILES_AT_ONCE } from '../screening/cores.ts';
import type { Source } from '../screening/files.ts';
import { rank, scoreCautions, scoredFindings } from '../screening/findings.ts';
import { inputsAt } from '../screening/inputs.ts';
import type { Outcome } from '../worker/protocol.ts';
import { withWorker } from './model-worker.ts';
import { Exit, percent, print, table, type CommonOptions } from './output.ts';

export interface ScreenOptions extends CommonOptions {
  readonly model: string;
}

/** Gives each item back with its outcome, in order. */
export type ScreenEach = <Item extends { readonly source: Source }>(
  items: Iterable<Item> | AsyncIterable<Item>,
) => AsyncIterable<Item & { readonly outcome: Outcome }>;

export const withScreener = (
  options: ScreenOptions,
  use: (pack: PackDescription, screenEach: ScreenEach) => Promise<void>,
): Promise<void> =>
  withWorker(options, (pack, worker) =>
    use(pack, (items) =>
      pMapIterable(
        items,
        async (item) => ({ ...item, outcome: await worker.overlap('screen', item.source) }),
        { concurrency: FILES_AT_ONCE },
      ),
    ),
  );

function printOutcome(
  options: ScreenOptions,
  { id, manifest }: PackDescription,
  file: string,
  outcome: Outcome,
): void {
  const { status } = outcome;
  if (status !== 'screened') {
    const { reason } = outcome;
    print(
      options,
      { file, status, reason, findings: null },
      `${file}: ${status.replace('-', ' ')}. ${reason}\n`,
    );
    if (status === 'refused') process.exitCode = Exit.refused;
    return;
  }
  const ranked = rank(scoredFindings(manifest, outcome.scores));
  const findings = Object.fromEntries(ranked.map(({ name, probability }) => [name, probability]));
  const flagged = ranked.filter((finding) => finding.flagged).map(({ name }) => name);
  const rows = ranked.map(({ name, probability, flagged, proven }) => [
    `  ${name}`,
    percent(probability).padStart(6),
    flagged ? 'flagged' : '',
    proven ? '' : 'unproven',
  ]);
  const caution = scoreCautions(ranked).at(0);
  print(
    options,
    { file, status, reason: null, findings, flagged, pack: id, caution },
    `${file}, by ${id}\n${table(rows)}\n${caution ? `${caution}\n` : ''}`,
  );
}

export const screen = (paths: readonly string[], options: ScreenOptions): Promise<void> =>
  withScreener(options, async (pack, screenEach) => {
    for await (const { file, outcome } of screenEach(inputsAt(...paths)))
      printOutcome(options, pack, file, outcome);
  });
