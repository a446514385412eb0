import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { range } from 'd3-array';
import type { Report as ProgressReport } from '../../models/engine/progress.ts';
import { TEXT_RECIPES, TextRecipe } from '../../models/text/recipe.ts';
import { startNetwork } from '../../models/text/training/start.ts';
import type { Training } from '../../models/text/training/steps.ts';
import type { BenchOptions } from '../cli/bench.ts';
import { showProgress } from '../cli/progress.ts';
import { reportsAt } from '../coding/report-files.ts';
import type { Report } from '../coding/report.ts';
import { readTables } from '../coding/tables.ts';
import { BUNDLED_CODING_PACK, COMMAND } from '../locations.ts';
import { prepareCorpus, type PreparedCorpus, type Sources } from '../training/reports/corpus.ts';
import { openSpool } from '../training/reports/spool.ts';
import { trainOnThreads } from '../training/reports/threads.ts';
import { generatedReports } from './generated-corpus.ts';
import { withPeer, type Peer } from './peer.ts';
import { alternate, timeEach, type Measurement, type Show } from './timing.ts';

const REPORTS_A_ROUND = 512;

export async function timeCoding(path: string, model: string): Promise<Measurement> {
  const start = performance.now();
  const child = spawn(process.execPath, [COMMAND, 'code', '--json', '--model', model, path], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let count = 0;
  createInterface(child.stdout).on('line', () => count++);
  await once(child, 'close');
  if (child.exitCode !== 0) throw new Error('hilum code failed on the reports of the benchmark.');
  const work = `hilum code on ${count} reports, from a cold start`;
  return { work, unit: 'a second', hilum: (1000 * count) / (performance.now() - start) };
}

async function withTraining<Result>(
  reports: Sources['training'],
  recipe: TextRecipe,
  use: (training: Training, corpus: PreparedCorpus) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'hilum-bench-'));
  const file = openSpool(join(folder, 'spool'));
  try {
    const corpus = await prepareCorpus({ training: reports }, recipe, await readTables(), file);
    const { vocabulary, heads, examples } = corpus;

    return await use({ ...startNetwork(vocabulary, heads, corpus, recipe), heads, recipe, examples }, corpus);
  } finally {
    file.close();
    await rm(folder, { recursive: true });
  }
}

/** Both sides train the default model on the same reports, with tables of the whole corpus's size. */
export function timeTraining(path: string, peer?: Peer): Promise<Measurement> {
  async function* reports(): AsyncGenerator<Report> {
    for await (const item of reportsAt(path)) if (!('reason' in item)) yield item;
  }
  return withTraining(
    reports(),
    TextRecipe.parse({ epochs: 1, synthetic: 0, terms: 0 }),
    (training, corpus) => {
      const { network, heads, recipe } = training;
      const examples = Math.min(REPORTS_A_ROUND, corpus.examples);
      const work = {
        batch: recipe.batch,
        sizes: {
          words: network.tables.gates.length,
          edges: network.tables.edges.length,
          dimensions: network.dimensions,
          distance: network.distance,
          classes: heads.map(({ classes }) => classes.length),
        },
        reports: range(examples)
          .map((index) => corpus.exampleAt(index))
          .map(({ words, labels }) => ({ words: [...words], labels: Array.from(labels) })),
      };
      const options = { threads: availableParallelism(), report: () => undefined };
      return alternate(
        'Training FastMPN, for each report',
        async () =>
          (await timeEach([0], () => trainOnThreads({ ...training, examples }, corpus.spool, options))).map(
            (time) => time / examples,
          ),
        peer && (() => peer.time(work)),
      );
    },
  );
}

/** One epoch with the settings of the paper's timings: the sum readout, d = 2, and batches of 512. */
export function timeLargeCorpus(count: number, report: ProgressReport): Promise<Measurement[]> {
  const recipe = TextRecipe.parse({
    ...TEXT_RECIPES.paper,
    distance: 2,
    batch: 512,
    epochs: 1,
    validationShare: 20 / (count + 20),
  });
  function* reports(): Generator<Report> {
    for (const each of generatedReports(count + 20)) {
      report({ stage: 'Generating and reading', done: Number(each.id) + 1, total: count + 20 });
      yield each;
    }
  }
  return withTraining(reports(), recipe, async (training, { spool, examples, vocabulary }) => {
    const [time] = await timeEach([0], () =>
      trainOnThreads(training, spool, { threads: availableParallelism(), report }),
    );
    return [
      {
        work: `One epoch on ${examples} generated reports of ${vocabulary.length} words`,
        unit: 's',
        hilum: time / 1000,
      },
      {
        work: 'Peak memory, reading included',
        unit: 'MB',
        hilum: (process.resourceUsage().maxRSS * 1024) / 1e6,
      },
    ];
  });
}

export const benchReports = (
  { python, reports, generated, model }: BenchOptions,
  show: Show,
): Promise<void> =>
  withPeer(python, 'coding', 'cpu', async (peer) => {
    if (generated !== undefined) (await timeLargeCorpus(generated, showProgress())).forEach(show);
    if (reports === undefined) return;
    show(await timeCoding(reports, model ?? BUNDLED_CODING_PACK));
    show(await timeTraining(reports, peer));
  });
