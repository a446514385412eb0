import { mapValues, row, within, type NdArray } from '../engine/arrays.ts';
import { compile, constant, type Device } from '../engine/program.ts';
import * as tf from '../engine/tf.ts';
import { calibrate } from '../metrics/calibration.ts';
import type { Pack } from '../packs/pack.ts';
import type { Trunk } from './architectures/table.ts';
import { closeEnough } from './eight-bit/gap.ts';
import { headName, memberLogits, plainAverage, VIEWS } from './ensemble.ts';
import { fuse } from './fusion.ts';
import { compileTrunks, type Guard, type Pass } from './passes.ts';
import type { PrecisionChoice, PrecisionRequest } from './precision.ts';
import { FusionForm, type Preprocessing } from './recipe.ts';
import { scaled, type Square } from './standardise.ts';

/** `fusion` is what the pack reports: its chosen form, except for the findings that keep the average. */
export type Method = 'member' | 'average' | FusionForm | 'fusion';

/** Each list is in the order of the pack's findings. */
export interface Scores {
  readonly probabilities: number[];
  readonly logits: Record<Method, number[]>;
}

export interface Runner<Result> {
  run(square: Square): Promise<Result>;
  release(): Promise<void>;
}

/** A program takes and gives values by name, so a list of them goes by position. */
export const numbered = <Value>(name: string, values: readonly Value[]): Record<string, Value> =>
  Object.fromEntries(values.map((value, index) => [`${name}.${index}`, value]));

export const listed = <Value>(name: string, record: Readonly<Record<string, Value>>): Value[] =>
  Object.values(within(name, record));

/** Gives each trunk's [views, features]. */
export async function createExtractor(
  trunks: readonly Trunk[],
  preprocessing: Preprocessing,
  device: Device,
): Promise<Runner<readonly NdArray[]>> {
  const runner = await compileTrunks(trunks, preprocessing, device, 'auto');
  return { ...runner, run: async (square) => (await runner.run(scaled(square, preprocessing))).features };
}

/** Heads and fusion are some hundred tiny kernels, which the CPU finishes sooner than a GPU launches them. */
export async function createDecider(pack: Pack): Promise<(pass: Pick<Pass, 'features'>) => Promise<Scores>> {
  const { findings, graph, members, fusion } = pack.manifest;
  const shapes = members.map(({ trunk }, member): [string, number[]] => [
    `features.${trunk}`,
    [VIEWS, pack.heads[`${headName(member)}.weight`].shape[1]],
  ]);
  const program = await compile(
    (inputs) => {
      const logits = memberLogits(
        mapValues(pack.heads, constant),
        shapes.map(([name]) => tf.reshape(inputs[name], [1, VIEWS, -1])),
      );
      const [residual, literal] = FusionForm.options.map((form) =>
        fuse(form, mapValues(within(form, pack.fusion), constant), graph.edges, logits),
      );
      // "One member" is the first one's centre view, as in the paper's single models.
      const member = tf.slice(logits, [0, VIEWS - 1], [1, 1]);
      return { member, average: plainAverage(logits), residual, literal };
    },
    Object.fromEntries(shapes),
    'cpu',
    { manner: 'tiny' },
  );
  return async ({ features }) => {
    const outputs = await program.run(numbered('features', features));
    const logits = mapValues(outputs, (output) => [...row(output, 0).data]);
    const reported = findings.map(({ fused }, index) => logits[fused ? fusion.form : 'average'][index]);
    if (!reported.every(Number.isFinite)) throw new Error('The model gave a score that is not a number.');
    return {
      probabilities: findings.map(({ calibration }, index) => calibrate(calibration, reported[index])),
      logits: { ...logits, fusion: reported },
    };
  };
}

/** The whole ensemble, from a scaled image. */
export type Ensemble = (
  image: NdArray,
  guard?: Guard,
) => Promise<{ readonly scores: Scores; readonly pass: Pass }>;

export async function createEnsemble(
  pack: Pack,
  device: Device,
  precision: PrecisionRequest = 'auto',
): Promise<Ensemble & { readonly choice: PrecisionChoice }> {
  const trunks = await compileTrunks(
    pack.trunks,
    pack.manifest.preprocessing,
    device,
    precision,
    closeEnough(pack),
  );
  const decide = await createDecider(pack);
  const ensemble: Ensemble = async (image, guard) => {
    const pass = await trunks.run(image, guard);
    return { scores: await decide(pass), pass };
  };
  return Object.assign(ensemble, { choice: trunks.choice });
}

export async function createScreener(
  pack: Pack,
  device: Device,
): Promise<(square: Square) => Promise<Scores>> {
  const ensemble = await createEnsemble(pack, device);
  return async (square) => (await ensemble(scaled(square, pack.manifest.preprocessing))).scores;
}
