import { isDeepStrictEqual } from 'node:util';
import { paperRecipe } from '../../models/cxr/paper.ts';
import { Recipe, type ArchitectureName } from '../../models/cxr/recipe.ts';
import type { Search } from '../../models/cxr/training/search.ts';
import { chooseDevice } from '../../models/engine/device.ts';
import { useThreads } from '../../models/engine/onnx.ts';
import { readManifest } from '../../models/packs/manifest.ts';
import { trainCxr, type TrainingRun } from '../training/cxr.ts';
import { interval } from './evaluate.ts';
import {
  blameCall,
  note,
  noteDevice,
  noteRefusal,
  percent,
  print,
  table,
  type CommonOptions,
} from './output.ts';
import { showProgress } from './progress.ts';
import { recipeWith } from './settings.ts';

export interface TrainCxrOptions
  extends CommonOptions, Omit<TrainingRun, 'device' | 'recipe' | 'checkpointSeconds'> {
  readonly recipe: 'default' | 'paper';
  readonly architecture?: readonly ArchitectureName[];
  readonly search?: boolean;
  readonly set?: readonly string[];
  readonly checkpoint: number;
  readonly threads?: number;
}

/** The paper gives K and L for one architecture at a time, so a mixed pack takes those of its first. */
function recipeOf({ recipe, architecture, search, set = [] }: TrainCxrOptions): Recipe {
  const chosen = { architectures: architecture, search: search ? {} : undefined };
  const plain = recipeWith(Recipe, set, chosen);
  return recipe === 'paper'
    ? recipeWith(Recipe, set, { ...paperRecipe(plain.architectures[0]), ...chosen })
    : plain;
}

const searchTable = ({ trials, chosen }: Search): string =>
  table([
    ['K', 'L', 'Width', 'Mean AUC (95% interval)', 'Gain over the plain average', ''],
    ...trials.map(({ neighbours, layers, width, score, auc, gain }) => [
      ...[neighbours, layers, width].map(String),
      auc ? interval(auc) : `${score.toFixed(3)} (too few positives)`,
      interval(gain, 'exceptZero'),
      isDeepStrictEqual({ neighbours, layers, width }, chosen) ? 'chosen' : '',
    ]),
  ]);

export async function trainCxrCommand(options: TrainCxrOptions): Promise<void> {
  const recipe = recipeOf(options);
  useThreads(options.threads);
  const choice = await chooseDevice(options.device).catch(blameCall);
  noteDevice(choice);
  await trainCxr(
    { ...options, recipe, device: choice.device, checkpointSeconds: options.checkpoint },
    { report: showProgress(), problem: noteRefusal, note },
  );

  const { id, manifest } = await readManifest(options.out);
  const { findings, validation } = manifest;
  const search = manifest.provenance.search as Search | undefined;
  const rows = findings.map(({ name, proven, validation: { positives, auc, sensitivity } }) => [
    name,
    String(positives),
    interval(auc),
    percent(sensitivity),
    proven ? 'yes' : 'no',
  ]);
  print(
    options,
    { pack: id, folder: options.out, validation, findings, search },
    (search
      ? `The search, cross-validated among the validation patients:\n\n${searchTable(search)}\n\n`
      : '') +
      `Wrote ${id} to ${options.out}. On ${validation.images} images of ${validation.patients} validation patients:\n\n` +
      table([['Finding', 'Positives', 'AUC (95% interval)', 'Sensitivity', 'Proven'], ...rows]),
  );
}
