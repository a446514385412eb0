// One epoch with the settings of the FastMPN paper's timings: the sum readout, d = 2, and batches of 512.
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { TEXT_RECIPES, TextRecipe } from '../../models/text/recipe.ts';
import { startNetwork } from '../../models/text/training/start.ts';
import { note } from '../cli/output.ts';
import { showProgress } from '../cli/progress.ts';
import { readTables } from '../coding/tables.ts';
import { prepareCorpus } from '../training/reports/corpus.ts';
import { openSpool } from '../training/reports/spool.ts';
import { trainOnThreads } from '../training/reports/threads.ts';
import { withScratch } from '../tuning/packs/upload.ts';
import { generatedCorpus, generatedReports } from './generated-corpus.ts';
import type { Show } from './timing.ts';

const VALIDATION = 20;

export const timePaperEpoch = (count: number, asText: boolean, show: Show): Promise<void> =>
  withScratch(async (folder) => {
    const [threads, report] = [availableParallelism(), showProgress()];
    note(`FastMPN trains on ${threads} CPU cores of ${cpus()[0].model}. It uses no GPU.`);
    const recipe = TextRecipe.parse({
      ...TEXT_RECIPES.paper,
      distance: 2,
      batch: 512,
      epochs: 1,
      validationShare: VALIDATION / (count + VALIDATION),
    });
    const file = openSpool(join(folder, 'spool'));
    try {
      const start = performance.now();
      const corpus = asText
        ? await prepareCorpus(
            { training: generatedReports(count + VALIDATION) },
            recipe,
            await readTables(),
            file,
          )
        : generatedCorpus(count, file);
      const { vocabulary, heads, examples, spool } = corpus;
      const training = { ...startNetwork(vocabulary, heads, corpus, recipe), heads, recipe, examples };
      const ready = performance.now();
      show({
        work: `Generating the corpus as ${asText ? 'text, reading it' : 'word IDs'} and making the tables`,
        unit: 's',
        hilum: (ready - start) / 1000,
      });
      await trainOnThreads(training, spool, { threads, report });
      show({
        work: `One epoch on ${examples} generated reports of ${vocabulary.length} words, on ${threads} CPU cores and no GPU`,
        unit: 's',
        hilum: (performance.now() - ready) / 1000,
      });
      show({ work: 'Peak memory of both', unit: 'MB', hilum: (process.resourceUsage().maxRSS * 1024) / 1e6 });
    } finally {
      file.close();
    }
  });
