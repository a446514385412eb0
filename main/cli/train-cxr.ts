import { z } from 'zod';
import { Recipe } from '../../models/cxr/recipe.ts';
import { chooseDevice } from '../../models/engine/device.ts';
import { readManifest } from '../../models/packs/manifest.ts';
import { trainCxr, type TrainingRun } from '../training/cxr.ts';
import { interval } from './evaluate.ts';
import {
  blameCall,
  noteDevice,
  noteRefusal,
  percent,
  print,
  table,
  WrongCall,
  type CommonOptions,
} from './output.ts';
import { showProgress } from './progress.ts';

export interface TrainCxrOptions
  extends CommonOptions, Omit<TrainingRun, 'device' | 'recipe' | 'checkpointSeconds'> {
  readonly set?: readonly string[];
  readonly checkpoint: number;
}

/** The default recipe, changed by settings such as `trunk.epochs=8`. */
export function recipeWith(settings: readonly string[]): Recipe {
  const changes = new Map<string, unknown>();
  for (const setting of settings) {
    const match = /^(\w+)(?:\.(\w+))?=(.+)$/.exec(setting) as
      [string, string, string | undefined, string] | null;
    if (!match) throw new WrongCall(`--set takes setting=value, not "${setting}".`);
    const [, part, key, text] = match;
    const value = Number.isNaN(Number(text)) ? text : Number(text);
    changes.set(part, key ? { ...(changes.get(part) as object), [key]: value } : value);
  }
  const parsed = Recipe.safeParse(Object.fromEntries(changes));
  if (!parsed.success) throw new WrongCall(`--set is wrong:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

export async function trainCxrCommand(options: TrainCxrOptions): Promise<void> {
  const recipe = recipeWith(options.set ?? []);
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
