import { readManifest, type PackDescription } from '../../models/packs/manifest.ts';
import { filesUnder } from '../screening/files.ts';
import { rank, scoredFindings } from '../screening/findings.ts';
import type { Outcome } from '../worker/protocol.ts';
import { supervise } from '../worker/supervisor.ts';
import { blameCall, Exit, noteDevice, percent, print, table, type CommonOptions } from './output.ts';

export interface ScreenOptions extends CommonOptions {
  readonly model: string;
}

export async function withScreener(
  { model, device }: ScreenOptions,
  use: (pack: PackDescription, screen: (path: string) => Promise<Outcome>) => Promise<void>,
): Promise<void> {
  const pack = await readManifest(model).catch(blameCall);
  const worker = supervise({ model: { pack: model, id: pack.id, device }, onDevice: noteDevice });
  try {
    await worker.ready().catch(blameCall);
    await use(pack, (path) => worker.run('screen', path));
  } finally {
    worker.stop();
  }
}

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
  print(
    options,
    { file, status, reason: null, findings, flagged, pack: id },
    `${file}, by ${id}\n${table(rows)}\n`,
  );
}

export const screen = (paths: readonly string[], options: ScreenOptions): Promise<void> =>
  withScreener(options, async (pack, screenFile) => {
    for (const path of paths)
      for await (const file of filesUnder(path)) printOutcome(options, pack, file, await screenFile(file));
  });
