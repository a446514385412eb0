import { Recipe } from '../../models/cxr/recipe.ts';
import { chooseDevice } from '../../models/engine/device.ts';
import { readManifest } from '../../models/packs/manifest.ts';
import { trainCxr, type TrainingRun } from '../training/cxr.ts';
import { interval } from './evaluate.ts';
import { blameCall, noteDevice, noteRefusal, percent, print, table, type CommonOptions } from './output.ts';
import { showProgress } from './progress.ts';
import { recipeWith } from './settings.ts';

export interface TrainCxrOptions
  extends CommonOptions, Omit<TrainingRun, 'device' | 'recipe' | 'checkpointSeconds'> {
  readonly set?: readonly string[];
  readonly checkpoint: number;
}

export async function trainCxrCommand(options: TrainCxrOptions): Promise<void> {
  const recipe = recipeWith(Recipe, options.set ?? []);
  const choice = await chooseDevice(options.device).catch(blameCall);
  noteDevice(choice);
  await trainCxr(
    { ...options, recipe, device: choice.device, checkpointSeconds: options.checkpoint },
    { report: showProgress(), problem: noteRefusal },
  );

  const { id, manifest } = await readManifest(options.out);
  const { findings, validation } = manifest;
  const rows = findings.map(({ name, proven, validation: { positives, auc, sensitivity } }) => [
    name,
    String(positives),
    interval(auc),
    percent(sensitivity),
    proven ? 'yes' : 'no',
  ]);
  print(
    options,
    { pack: id, folder: options.out, validation, findings },
    `Wrote ${id} to ${options.out}. On ${validation.images} images of ${validation.patients} validation patients:\n\n` +
      table([['Finding', 'Positives', 'AUC (95% interval)', 'Sensitivity', 'Proven'], ...rows]),
  );
}
