import { availableParallelism } from 'node:os';
import { readCodingManifest } from '../../models/packs/coding-pack.ts';
import { TEXT_RECIPES, TextRecipe } from '../../models/text/recipe.ts';
import { trainReports, type ReportsRun } from '../training/reports/train.ts';
import { describeCoding } from './evaluate-reports.ts';
import { noteRefusal, print } from './output.ts';
import { showProgress } from './progress.ts';
import { recipeWith } from './settings.ts';

export interface TrainReportsOptions extends Omit<
  ReportsRun,
  'corpus' | 'recipe' | 'threads' | 'checkpointSeconds'
> {
  readonly json?: boolean;
  readonly recipe?: keyof typeof TEXT_RECIPES;
  readonly set?: readonly string[];
  readonly threads?: number;
  readonly checkpoint: number;
}

export async function trainReportsCommand(corpus: string, options: TrainReportsOptions): Promise<void> {
  const base = TEXT_RECIPES[options.recipe ?? (options.start === undefined ? 'default' : 'finetune')];
  const recipe = recipeWith(TextRecipe, options.set ?? [], base);
  const threads = options.threads || availableParallelism();
  const evaluation = await trainReports(
    { ...options, corpus, recipe, threads, checkpointSeconds: options.checkpoint },
    { report: showProgress(), problem: noteRefusal },
  );
  const { id } = await readCodingManifest(options.out);
  const heading = `Wrote ${id} to ${options.out}. On the ${evaluation.reports} validation reports, which also set its thresholds:`;
  print(
    options,
    { pack: id, folder: options.out, validation: evaluation },
    `${heading}\n\n${describeCoding(evaluation)}`,
  );
}
