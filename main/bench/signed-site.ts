// Fine-tuning through the API, as the window calls it.
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { sha256 } from '../../models/packs/folder.ts';
import type { Comparison } from '../../models/metrics/comparison.ts';
import type { Client } from '../cli/owner.ts';
import type { Run } from '../tuning/service.ts';
import type { ScannedSite } from './other-scanner.ts';
import { screenAt } from './site.ts';

const POLL_MILLISECONDS = 100;

/** Has every image screened, and signed under its patient with its labels. */
export async function signAll(api: Client, { findings, cases }: ScannedSite): Promise<void> {
  for (const { image, patient, labels } of cases) {
    const bytes = await readFile(image);
    const param = { id: await screenAt(api, bytes) };
    const study = api.studies[':id'];
    await study.patient.$put({ param, json: { patientId: patient, patientName: patient } });
    const present = findings.filter((_, place) => labels[place] === 1);
    const judgements = Object.fromEntries(present.map((name) => [name, 'present' as const]));
    await study.signature.$post({
      param,
      json: { instances: [sha256(bytes)], judgements, othersAbsent: true },
    });
  }
}

/** Calls `meanwhile` again and again, until the run has ended. */
export async function followRun(
  api: Client,
  meanwhile: (run: Run) => Promise<unknown> = () => sleep(POLL_MILLISECONDS),
): Promise<Run> {
  for (;;) {
    const { run } = await (await api.tuning.$get()).json();
    if (!run || run.error !== null) throw new Error(run?.error ?? 'No run was started.');
    if (run.state !== 'running') return run;
    await meanwhile(run);
  }
}

/** That of the last run's candidate. */
export async function comparisonAt(api: Client): Promise<Comparison> {
  const { candidate } = await followRun(api);
  const comparison = (await (await api.models.$get()).json()).find(({ id }) => id === candidate)?.comparison;
  if (!comparison) throw new Error('The run left no candidate.');
  return comparison;
}
