// Stage 1 of the paper, for one architecture. Each piece of work is stored as it ends, so a run resumes anywhere.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { range } from 'd3-array';
import { ARCHITECTURES, type Trunk } from '../../models/cxr/architectures/table.ts';
import { allBut } from '../../models/cxr/cases.ts';
import type { Recipe } from '../../models/cxr/recipe.ts';
import type { Report } from '../../models/engine/progress.ts';
import { bestSnapshots, heldOutAuc, trainMembers, type Member } from '../../models/cxr/training/members.ts';
import type { Features } from '../../models/cxr/training/predictions.ts';
import {
  blended,
  courseOf,
  flatten,
  unflatten,
  type Course,
  type Example,
  type Network,
} from '../../models/cxr/training/trunk.ts';
import { generate, under, within, type Arrays } from '../../models/engine/arrays.ts';
import type { Device } from '../../models/engine/program.ts';
import { between, seeded } from '../../models/engine/random.ts';
import { packedPrecision } from '../../models/packs/pack.ts';
import { trainAhead } from './ahead.ts';
import { storeFeatures } from './features.ts';
import { nameOf, type Workspace } from './workspace.ts';

export interface Setting {
  readonly examples: readonly Example[];
  /** These two list indices into `examples`. */
  readonly folds: readonly (readonly number[])[];
  readonly validation: readonly number[];
  readonly recipe: Recipe;
  readonly device: Device;
  readonly checkpointSeconds: number;
  readonly workspace: Workspace;
  readonly report: Report;
}

/** A trunk, and the members that stand on it. */
export interface Family {
  readonly trunk: Trunk;
  readonly members: readonly Member[];
  /** By place among the validation cases. */
  readonly features: Features;
}

const at = <Item>(items: readonly Item[], indices: readonly number[]): Item[] =>
  indices.map((index) => items[index]);

const about =
  (subject: string, report: Report): Report =>
  (progress) =>
    report({ ...progress, stage: `${subject}. ${progress.stage}` });

const featuresOf = (
  name: string,
  trunk: Trunk,
  examples: readonly Example[],
  { workspace, recipe, device, report }: Setting,
): Promise<Features> =>
  storeFeatures(join(workspace.folder, name), trunk, examples, { ...recipe, device, report });

/** One trunk learns from every fold, and the members are last layers on its features. */
async function shareTrunk(start: Trunk, setting: Setting): Promise<Family[]> {
  const { examples, folds, validation, recipe, device, workspace, report } = setting;
  const own = start.architecture === 'resnet18' ? '' : `-${start.architecture}`;
  const trained = await workspace.stage(
    `trunk${own}`,
    async () => {
      const checkpoints = await workspace.checkpoints(setting.checkpointSeconds, `checkpoint${own}`);
      const training = at(examples, folds.flat());
      return flatten(await trainAhead(start, training, courseOf(recipe), { device, report, checkpoints }));
    },
    packedPrecision,
  );
  const { blend } = recipe.trunk;
  const mix = (): Promise<Arrays> => Promise.resolve(blended(start.weights, trained, blend));
  const trunk = unflatten(
    start.architecture,
    blend > 0 ? await workspace.stage(`blend${own}`, mix, packedPrecision) : trained,
  );
  const features = await featuresOf(`features${own}`, trunk, examples, setting);
  const stored = await workspace.stage(nameOf(`members${own}`, recipe.members), async () => {
    const members = await trainMembers(trunk.head, features, examples, folds, recipe, report);
    return Object.fromEntries(
      members.flatMap(({ fold, cycle, head }) => Object.entries(under(`${fold}-${cycle}`, head))),
    );
  });
  const members = Object.keys(stored)
    .filter((name) => name.endsWith('.bias'))
    .map((name) => {
      const [fold, cycle] = name.split(/\W/).map(Number);
      return { fold, cycle, head: within(`${fold}-${cycle}`, stored) };
    });
  return [{ trunk, members, features: (places) => features(at(validation, places)) }];
}

/** As PyTorch draws a new linear layer. */
function randomHead(findings: number, features: number, seed: string): Arrays {
  const random = seeded('head', seed);
  const draw = (): number => between(random, -1, 1) / Math.sqrt(features);
  return { weight: generate([findings, features], draw), bias: generate([findings], draw) };
}

/** A whole network learns from the other folds, and its best snapshots on this one become members. */
async function trainFold(start: Trunk, fold: number, setting: Setting): Promise<Family[]> {
  const { examples, folds, validation, recipe, device, workspace, report } = setting;
  const { batch, cycles, epochsPerCycle: epochs, rate, snapshots } = recipe.members;
  const { architecture } = start;
  const name = `${architecture}-fold${fold}`;
  const snapshot = (cycle: number): string => `${name}-cycle${cycle}`;
  const load = async (cycle: number): Promise<Network> =>
    unflatten(architecture, await workspace.load(snapshot(cycle)));

  if (!workspace.has(snapshot(cycles - 1))) {
    const seed = `${recipe.seed} ${name}`;
    const course: Course = { ...courseOf(recipe), seed, batch, rate, epochs, cycles, warmUp: 0, frozen: 0 };
    const head = randomHead(examples[0].labels.length, ARCHITECTURES[architecture].features, seed);
    await trainAhead({ ...start, head }, at(examples, allBut(folds, fold)), course, {
      device,
      report,
      checkpoints: await workspace.checkpoints(setting.checkpointSeconds, `checkpoint-${name}`),
      async afterEpoch(done, network) {
        if (done % epochs === 0)
          await workspace.stage(
            snapshot(done / epochs - 1),
            () => Promise.resolve(flatten(network)),
            packedPrecision,
          );
      },
    });
  }

  const heldOut = at(examples, folds[fold]);
  const scored = [];
  for (const cycle of range(cycles)) {
    const file = `${snapshot(cycle)}-held-out`;
    const { auc } = await workspace.stage(`${snapshot(cycle)}-auc`, async () => {
      const network = await load(cycle);
      const features = await featuresOf(file, network, heldOut, {
        ...setting,
        report: about(`Snapshot ${cycle + 1}`, report),
      });
      const value = await heldOutAuc(network.head, features, heldOut, range(heldOut.length));
      return { auc: { shape: [], data: Float32Array.of(value) } };
    });
    await rm(join(workspace.folder, file), { force: true });
    scored.push({ cycle, auc: auc.data[0] });
  }

  const families: Family[] = [];
  for (const { cycle } of bestSnapshots(scored, snapshots)) {
    const trunk = await load(cycle);
    const features = await featuresOf(
      `${snapshot(cycle)}-validation`,
      trunk,
      at(examples, validation),
      setting,
    );
    families.push({ trunk, members: [{ fold, cycle, head: trunk.head }], features });
  }
  return families;
}

export async function trainFamilies(start: Trunk, setting: Setting): Promise<Family[]> {
  const { title } = ARCHITECTURES[start.architecture];
  const { recipe, folds, report } = setting;
  if (recipe.ensemble === 'shared') return shareTrunk(start, { ...setting, report: about(title, report) });
  const families: Family[] = [];
  for (const fold of folds.keys()) {
    const subject = `${title}, fold ${fold + 1} of ${folds.length}`;
    families.push(...(await trainFold(start, fold, { ...setting, report: about(subject, report) })));
  }
  return families;
}
