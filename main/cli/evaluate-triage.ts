import { join } from 'node:path';
import { resultOf } from '../screening/findings.ts';
import { openSettings } from '../settings/file.ts';
import { readLabels } from '../training/labels.ts';
import { replay, type Day, type LabelledResult } from '../triage/replay.ts';
import type { EvaluateOptions } from './evaluate.ts';
import { blameCall, noteRefusal, print, table } from './output.ts';
import { dataFolder, type FolderOptions } from './owner.ts';
import { showProgress } from './progress.ts';
import { withScreener } from './screen.ts';

export async function evaluateTriage(options: EvaluateOptions & FolderOptions & Day): Promise<void> {
  const { triage } = (await openSettings(dataFolder(options)).catch(blameCall)).current();
  const { cases, findings, problems } = await readLabels(options.labels, options);
  problems.forEach(noteRefusal);
  await withScreener(options, async (pack, screenEach) => {
    const report = showProgress();
    const studies: LabelledResult[] = [];
    const files = cases.map(({ image, labels }) => ({ labels, source: join(options.images, image) }));
    for await (const { labels, source: file, outcome } of screenEach(files)) {
      if (outcome.status === 'refused') noteRefusal({ file, reason: outcome.reason });
      studies.push({
        result: resultOf(pack, outcome),
        present: findings.filter((_, at) => labels[at] === 1),
      });
      report({ stage: 'Screening', done: studies.length, total: cases.length });
    }
    const { hours, load, seed } = options;
    const waits = await replay(studies, { hours, load, seed }, triage);
    const rows = waits.map(({ finding, studies, hilum, firstIn }) => [
      finding,
      ...[studies, hilum.mean, firstIn.mean, hilum.worst, firstIn.worst].map((each) => each.toFixed(0)),
    ]);
    print(
      options,
      { pack: pack.id, hours, load, seed, triage, waits },
      `${pack.id} on ${studies.length} studies in ${hours} hours, arriving ${load} times as fast as they are read. ` +
        `Minutes of waiting, in Hilum's order and first in, first out (FIFO):\n\n` +
        table([['Finding', 'Studies', 'Mean', 'FIFO', 'Worst', 'FIFO'], ...rows]),
    );
  });
}
