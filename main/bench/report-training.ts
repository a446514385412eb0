// From a file of labelled reports to a pack.
import { join } from 'node:path';
import { TEXT_RECIPES, TextRecipe } from '../../models/text/recipe.ts';
import type { Client } from '../cli/owner.ts';
import { BUNDLED_CODING_PACK, COMMAND } from '../locations.ts';
import { withScratch } from '../tuning/packs/upload.ts';
import { withRegistry } from './coding.ts';
import { costOf } from './interfaces.ts';
import type { ReportBench } from './reports.ts';
import { comparisonAt } from './signed-site.ts';

/** Whatever the corpus, a run takes about this many reports' steps, or the recipe's own epochs if they are fewer. */
const MOST_PASSES = 20_000;
/** A registry's first fine-tuning. */
const CONFIRMED = 300;
/** Fine-tuning keeps two patients in five for calibration and the comparison. */
const HELD_OUT = 0.4;

async function fineTune(api: Client, labels: string): Promise<void> {
  await api.tuning.$post({ json: { kind: 'coding', labels } });
  await comparisonAt(api);
}

export async function timeReportTraining({ usual, time }: ReportBench): Promise<void> {
  for (const [name, count] of [
    ['default', usual],
    ['default', 10 * usual],
    ['paper', usual],
  ] as const) {
    const epochs = Math.min(TextRecipe.parse(TEXT_RECIPES[name]).epochs, Math.ceil(MOST_PASSES / count));
    // The peer writes no synthetic reports.
    const settings = { epochs, synthetic: 0, terms: 0 };
    const set = Object.entries(settings).map((setting) => setting.join('='));
    const call = [COMMAND, 'train', 'reports', '--recipe', name, '--set', ...set, '--out'];
    await time({
      work: `hilum train reports on ${count} reports, ${epochs} epochs of the ${name} recipe, from a cold start`,
      count,
      cold: true,
      request: { recipe: TextRecipe.parse({ ...TEXT_RECIPES[name], ...settings }) },
      // A padded batch of the paper's recipe takes over 10 GB.
      plain: name !== 'paper',
      hilum: (file) => withScratch((out) => costOf(process.execPath, [...call, join(out, 'pack'), file])),
    });
  }

  const recipe = TextRecipe.parse({ ...TEXT_RECIPES.finetune, validationShare: HELD_OUT });
  await withRegistry(BUNDLED_CODING_PACK, async ({ api }) => {
    for (const count of [1, 10].map((times) => times * Math.min(CONFIRMED, usual)))
      await time({
        work: `Fine-tuning on ${count} reports through the API, up to the compared candidate`,
        count,
        cold: true,
        request: { recipe },
        hilum: (file) => fineTune(api, file),
      });
  });
}
