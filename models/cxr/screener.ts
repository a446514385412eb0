import { mapValues, row, stack, within, type Arrays, type NdArray } from '../engine/arrays.ts';
import { compile, constant, type Device } from '../engine/program.ts';
import * as tf from '../engine/tf.ts';
import { calibrate } from '../metrics/calibration.ts';
import type { Pack } from '../packs/pack.ts';
import { memberLogits, plainAverage, viewFeatures, VIEWS } from './ensemble.ts';
import { fuse } from './fusion.ts';
import { FusionForm, type Preprocessing } from './recipe.ts';
import { FEATURES } from './resnet18.ts';
import { standardise, type Square } from './standardise.ts';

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

/** Gives [trunks, views, features]. Images go one at a time, so no score can depend on its neighbours. */
export async function createExtractor(
  trunks: readonly Arrays[],
  preprocessing: Preprocessing,
  device: Device,
): Promise<Runner<NdArray>> {
  const program = await compile(
    ({ image }) => {
      const each = trunks.map((trunk) =>
        viewFeatures(mapValues(trunk, constant), image as tf.Tensor4D, preprocessing),
      );
      return { features: tf.reshape(tf.concat(each), [trunks.length, VIEWS, FEATURES]) };
    },
    { image: [1, preprocessing.size, preprocessing.size, 1] },
    device,
  );
  return {
    run: async (square) => (await program.run({ image: stack([standardise(square)]) })).features,
    release: () => program.release(),
  };
}

/** Heads and fusion are some hundred tiny kernels, which the CPU finishes sooner than a GPU launches them. */
async function createDecider({
  manifest,
  heads,
  fusion,
}: Pack): Promise<(features: NdArray) => Promise<Scores>> {
  const { findings, graph, members, trunks } = manifest;
  const form = manifest.fusion.form;
  const program = await compile(
    ({ features }) => {
      const logits = memberLogits(
        mapValues(heads, constant),
        members.map(({ trunk }) => tf.slice(features, [trunk], [1])),
      );
      const [residual, literal] = FusionForm.options.map((form) =>
        fuse(form, mapValues(within(form, fusion), constant), graph.edges, logits),
      );
      // "One member" is the first one's centre view, as in the paper's single models.
      const member = tf.slice(logits, [0, VIEWS - 1], [1, 1]);
      return { member, average: plainAverage(logits), residual, literal };
    },
    { features: [trunks.length, VIEWS, FEATURES] },
    'cpu',
  );
  return async (features) => {
    const logits = mapValues(await program.run({ features }), (output) => [...row(output, 0).data]);
    const reported = findings.map(({ fused }, index) => logits[fused ? form : 'average'][index]);
    if (!reported.every(Number.isFinite)) throw new Error('The model gave a score that is not a number.');
    return {
      probabilities: findings.map(({ calibration }, index) => calibrate(calibration, reported[index])),
      logits: { ...logits, fusion: reported },
    };
  };
}

export async function createScreener(
  pack: Pack,
  device: Device,
): Promise<(square: Square) => Promise<Scores>> {
  const extractor = await createExtractor(pack.trunks, pack.manifest.preprocessing, device);
  const decide = await createDecider(pack);
  return async (square) => decide(await extractor.run(square));
}
