// One training run, from a folder of images and a label file to a pack.
import { basename, join, resolve } from 'node:path';
import { range, sum } from 'd3-array';
import { splitByPatient, type Case } from '../../models/cxr/cases.ts';
import { describePopulation, type Population } from '../../models/cxr/comorbidity.ts';
import { withEightBits } from '../../models/cxr/eight-bit/calibrate.ts';
import { headsOf } from '../../models/cxr/ensemble.ts';
import type { Recipe } from '../../models/cxr/recipe.ts';
import { assemble } from '../../models/cxr/training/assemble.ts';
import { FUSION_FOLDS } from '../../models/cxr/training/fusion.ts';
import { predict } from '../../models/cxr/training/predictions.ts';
import type { Example } from '../../models/cxr/training/trunk.ts';
import type { Device } from '../../models/engine/program.ts';
import { writePack } from '../../models/packs/pack.ts';
import { refused, Refusal } from '../refusal.ts';
import { sizeOfInput } from '../screening/files.ts';
import { readBoxes } from './boxes.ts';
import {
  passedOver,
  placeOf,
  readLabels,
  withLabels,
  type Doubts,
  type LabelledImage,
  type Labels,
} from './labels.ts';
import { trainFamilies, type Family } from './members.ts';
import { describeFile, madeBy } from './provenance.ts';
import { decodeCases, type Decoded } from './squares.ts';
import { loadStartingWeights, type StartingWeights } from './starting-weights.ts';
import type { Problem } from './table.ts';
import { checkVacant, nameOf, openWorkspace, type Observer } from './workspace.ts';

export interface TrainingRun extends Doubts {
  readonly images: string;
  readonly labels: string;
  readonly boxes?: string;
  /** A label file for the population that the pack will meet. It gives prevalence and κ. */
  readonly population?: string;
  readonly start?: readonly string[];
  readonly out: string;
  readonly licence: string;
  readonly recipe: Recipe;
  readonly device: Device;
  readonly checkpointSeconds: number;
}

/** All that follows the members holds its cases' predictions in memory, and gains little from more than this. */
const MOST_VALIDATION_IMAGES = 20_000;

function populationOf({ findings, cases }: Labels, wanted: readonly string[]): Population {
  const missing = wanted.filter((name) => placeOf(name, findings) < 0);
  if (missing.length > 0) throw new Refusal(`The population's label file lacks ${missing.join(', ')}.`);
  return describePopulation(
    withLabels(
      cases,
      wanted.map((name) => placeOf(name, findings)),
    ),
  );
}

/** Looking for every image takes seconds, where reading them all may take an hour. */
async function withImages(
  cases: readonly LabelledImage[],
  folder: string,
  { problem }: Observer,
): Promise<LabelledImage[]> {
  const present: LabelledImage[] = [];
  const missing: Problem[] = [];
  for (const item of cases) {
    const file = join(folder, item.image);
    await sizeOfInput(file).then(
      () => present.push(item),
      (error: unknown) => missing.push({ file, reason: refused(error).reason }),
    );
  }
  if (present.length === 0)
    throw new Refusal(
      `No image is where --images and the label file say. ${missing[0].file}: ${missing[0].reason}`,
    );
  missing.forEach(problem);
  return present;
}

const patientsIn = (cases: readonly Case[]): number => new Set(cases.map(({ patient }) => patient)).size;

function split(
  cases: readonly Case[],
  { members, seed, validationShare }: Recipe,
): { validation: number[]; folds: number[][] } {
  const needed = Math.max(FUSION_FOLDS / validationShare, members.folds / (1 - validationShare));
  if (patientsIn(cases) < needed)
    throw new Refusal(
      `Training needs at least ${Math.ceil(needed)} patients with a readable image; there are ${patientsIn(cases)}.`,
    );
  const share = Math.min(validationShare, MOST_VALIDATION_IMAGES / cases.length);
  const foldShares = Array<number>(members.folds).fill((1 - share) / members.folds);
  const [validation, ...folds] = splitByPatient(cases, [share, ...foldShares], `split ${seed}`);
  return { validation, folds };
}

/** All that the stored trunks depend on. Later stages carry their own settings in their names. */
const fingerprint = (
  starts: readonly StartingWeights[],
  { seed, preprocessing, trunk, ensemble, members, augmentation }: Recipe,
  examples: readonly (Example & Decoded)[],
  folds: readonly (readonly number[])[],
): unknown[] => [
  starts.map(({ sha256 }) => sha256).join(),
  seed,
  preprocessing,
  trunk,
  examples.map(({ image, patient, labels, digest, boxes }) => ({ image, patient, labels, digest, boxes })),
  folds,
  ...(ensemble === 'separate' ? [members] : []),
  ...(augmentation === 'paper' ? [augmentation] : []),
];

export async function trainCxr(
  run: TrainingRun,
  observer: Observer & { readonly note: (text: string) => void },
): Promise<void> {
  const { recipe, device, uncertain, blank } = run;
  const { report, problem } = observer;
  const out = resolve(run.out);
  checkVacant(out);

  const labels = await readLabels(run.labels, run);
  const { findings } = labels;
  const boxes = run.boxes === undefined ? undefined : await readBoxes(run.boxes, findings);
  const source = run.population === undefined ? undefined : await readLabels(run.population, run);
  const population = populationOf(source ?? labels, findings);
  for (const file of [labels, boxes, source]) file?.problems.forEach(problem);
  [`Findings: ${findings.join(', ')}.`, ...passedOver(labels)].forEach(observer.note);
  const present = await withImages(labels.cases, run.images, observer);
  const starts = await loadStartingWeights(recipe, run.start);

  const workspace = await openWorkspace(out);
  const cache = join(workspace.folder, 'squares');
  const images = await decodeCases(present, { images: run.images, cache, ...recipe.preprocessing }, report);
  try {
    images.problems.forEach(problem);
    const examples = images.decoded.map((item) =>
      Object.assign(item, { boxes: boxes?.byImage.get(item.image) ?? [] }),
    );
    const { validation, folds } = split(examples, recipe);
    await workspace.claim(fingerprint(starts, recipe, examples, folds));

    const families: Family[] = [];
    for (const start of starts)
      families.push(
        ...(await trainFamilies(start, { ...run, examples, folds, validation, workspace, report })),
      );
    const members = families.flatMap((family, trunk) =>
      family.members.map((member) => ({ ...member, trunk })),
    );
    const heads = headsOf(members);
    const features = members.map(({ trunk }) => families[trunk].features);
    const logits = await predict(heads, features, range(validation.length));
    const { model, fusion, search } = await assemble(
      { findings, population, cases: validation.map((index) => examples[index]), logits },
      recipe,
      {
        device,
        report,
        remember: (settings, fit) => workspace.stage(nameOf('fusion', [recipe.members, settings]), fit),
      },
    );

    const training = folds.flat().map((index) => examples[index]);
    const [start, ...otherStarts] = starts.map(({ source, sha256, provenance }) => ({
      source,
      sha256,
      provenance,
    }));
    const provenance = {
      ...madeBy('train cxr'),
      start,
      ...(otherStarts.length > 0 && { otherStarts }),
      labels: { ...(await describeFile(run.labels)), form: labels.form, uncertain, blank },
      boxes: await describeFile(run.boxes),
      population: await describeFile(run.population),
      training: {
        images: training.length,
        patients: patientsIn(training),
        boxes: sum(training, (example) => example.boxes.length),
      },
      recipe,
      search,
    };
    const seen = [...new Set(starts.flatMap(({ sawAllOf = [] }) => sawAllOf))];
    const manifest = { preprocessing: recipe.preprocessing, members, ...model };
    const trunks = await withEightBits(
      { manifest, heads, trunks: families.map(({ trunk }) => trunk) },
      examples.map((example) => () => example.pixels()),
      report,
    );
    await writePack(
      out,
      {
        name: basename(out),
        licence: run.licence,
        provenance,
        ...(seen.length > 0 && { sawAllOf: seen }),
        ...manifest,
      },
      { trunks, heads, fusion },
    );
  } finally {
    images.close();
  }
  await workspace.remove();
}
