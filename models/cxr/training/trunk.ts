// Trains a network, together with a last layer.
import { mean, range } from 'd3-array';
import { createOptimiser, initialState, weightsOf, type Objective } from '../../engine/adam.ts';
import { mapValues, pick, under, within, zeros, type Arrays } from '../../engine/arrays.ts';
import { constant, type Device } from '../../engine/program.ts';
import { batches, stepsPerEpoch } from '../../engine/random.ts';
import { cosine } from '../../engine/schedule.ts';
import * as tf from '../../engine/tf.ts';
import { logit } from '../../metrics/calibration.ts';
import {
  among,
  ARCHITECTURES,
  forStem,
  greyStem,
  type ArchitectureName,
  type Trunk,
} from '../architectures/table.ts';
import type { Box, Case } from '../cases.ts';
import { prevalenceOf } from '../comorbidity.ts';
import { isStatistic, layers, linear } from '../layers.ts';
import { STRIDE, type Preprocessing, type Recipe } from '../recipe.ts';
import type { Report } from '../../engine/progress.ts';
import type { Square } from '../standardise.ts';
import { makeBatch, type Batch, type Batcher } from './batch.ts';
import { labelLoss } from './loss.ts';

export interface Example extends Case {
  readonly boxes: readonly Box[];
  pixels(): Square;
}

export interface Checkpoint {
  readonly step: number;
  readonly state: Arrays;
}

export interface Checkpoints {
  readonly last?: Checkpoint;
  due(): boolean;
  save(checkpoint: Checkpoint): Promise<void>;
}

export interface Network extends Trunk {
  /** The last layer's `weight`, [findings, features], and `bias`. */
  readonly head: Arrays;
}

/** How one network is trained. */
export interface Course extends Readonly<Omit<Recipe['trunk'], 'blend'>> {
  readonly seed: number | string;
  readonly preprocessing: Preprocessing;
  readonly augmentation: Recipe['augmentation'];
  /** How many times the rate falls to zero, each time over `epochs`. */
  readonly cycles: number;
  /** The share of a cycle over which the rate rises. */
  readonly warmUp: number;
}

export interface Supervision {
  readonly device: Device;
  /** Hears of every step, with the mean loss of the last hundred. Throwing here ends the training. */
  readonly report: Report;
  readonly checkpoints: Checkpoints;
  readonly batcher?: Batcher;
  /** Ends before any later checkpoint is saved, so a resumed run may repeat an epoch's call but never skips it. */
  readonly afterEpoch?: (epochsDone: number, network: Network) => Promise<void>;
}

export const courseOf = ({ trunk, seed, preprocessing, augmentation }: Recipe): Course => ({
  ...trunk,
  seed,
  preprocessing,
  augmentation,
  cycles: 1,
  warmUp: 0.1,
});

const HEAD = 'head';

/** A network as one set of weights, for a file. `unflatten` takes it apart again. */
export const flatten = ({ weights, head }: Network): Arrays => ({ ...weights, ...under(HEAD, head) });

export const unflatten = (architecture: ArchitectureName, all: Arrays): Network => ({
  architecture,
  weights: pick(all, (name) => !among([HEAD])(name)),
  head: within(HEAD, all),
});

/** Between where a run began and where it ended, which acts much like an ensemble of the two (Wortsman et al., 2022). */
export const blended = (start: Arrays, trained: Arrays, share: number): Arrays =>
  mapValues(trained, ({ shape, data }, name) =>
    // The last layer is new, and so is a first one that was made grey.
    name in start && start[name].data.length === data.length
      ? { shape, data: data.map((value, i) => value + share * (start[name].data[i] - value)) }
      : { shape, data },
  );

/** Frozen layers are constants, which the engine folds and takes no gradient through. */
function objective(
  { architecture, weights: frozen }: Trunk,
  findings: number,
  { batch, decay, boxWeight, preprocessing }: Course,
): Objective<keyof Batch> {
  const crop = preprocessing.size - STRIDE;
  const cells = (crop / STRIDE) ** 2;
  return {
    batchShapes: {
      images: [batch, crop, crop, 1],
      labels: [batch, findings],
      boxes: [batch, findings, cells],
    },
    decay,
    loss(weights, { images, labels, boxes }) {
      const [own, all] = [ARCHITECTURES[architecture], { ...mapValues(frozen, constant), ...weights }];
      const net = layers(all, (name) => `${name}.weight` in weights);
      const scores = linear(weights, HEAD, own.network(net, forStem(own, all, images as tf.Tensor4D)));
      const maps = tf.transpose(tf.reshape(scores, [batch, cells, findings]), [0, 2, 1]);
      const naming = labelLoss(tf.mean(maps, 2), labels);
      // Cross-entropy from each box, as a distribution over cells, to the softmax of its finding's map.
      const pointing = tf.div(tf.sum(tf.mul(boxes, tf.logSoftmax(maps))), -batch);
      return { loss: tf.add(naming, tf.mul(pointing, boxWeight)), updates: net.statistics };
    },
  };
}

/** A last layer that gives each finding's prevalence, whatever the image. */
function blankHead(features: number, cases: readonly Case[]): Arrays {
  const data = Float32Array.from(prevalenceOf(cases), logit);
  return { weight: zeros([data.length, features]), bias: { shape: [data.length], data } };
}

/** Goes on from `start`: a pack's trunk or published weights, and a blank head unless it brings its own. */
export async function trainTrunk(
  start: Trunk & Partial<Network>,
  examples: readonly Example[],
  course: Course,
  { device, report, checkpoints, afterEpoch, batcher = makeBatch }: Supervision,
): Promise<Network> {
  const { epochs, cycles, batch, rate, seed, augmentation, preprocessing } = course;
  const findings = examples[0].labels.length;
  const architecture = ARCHITECTURES[start.architecture];
  const parts = [architecture.stem, ...architecture.stages];
  const stem = preprocessing.scaling === 'imagenet' ? {} : greyStem(architecture, start.weights);
  const weights = { ...start.weights, ...stem };
  const frozen = pick(weights, among(parts.slice(0, course.frozen).flat()));
  const learning = {
    ...pick(weights, among(parts.slice(course.frozen).flat())),
    ...under(HEAD, start.head ?? blankHead(architecture.features, examples)),
  };
  const first = checkpoints.last ?? { step: 0, state: initialState(learning, (name) => !isStatistic(name)) };
  const optimiser = await createOptimiser(
    objective({ ...start, weights: frozen }, findings, course),
    first.state,
    device,
  );
  const current = async (): Promise<Network> =>
    unflatten(start.architecture, { ...frozen, ...weightsOf(await optimiser.read()) });

  try {
    const epoch = stepsPerEpoch(examples.length, batch);
    const cycle = epochs * epoch;
    const total = cycles * cycle;
    const batchAt = batches(range(examples.length), batch, `trunk ${seed}`);
    const inputsAt = async (step: number): Promise<Batch> => {
      const chosen = batchAt(step).map((index) => {
        const { patient, labels, boxes } = examples[index];
        return { patient, labels, boxes, square: examples[index].pixels() };
      });
      return batcher({ seed, step, examples: chosen, augmentation, preprocessing });
    };
    let inputs = await inputsAt(first.step);
    let losses: number[] = [];
    for (let step = first.step; step < total; step++) {
      const done = step + 1;
      const pace = rate * cosine(step % cycle, cycle, course.warmUp);
      const [next, loss] = await Promise.all([
        done < total ? inputsAt(done) : inputs,
        optimiser.step(inputs, step, pace),
      ]);
      inputs = next;
      losses = [...losses.slice(-99), loss];
      if (afterEpoch && done % epoch === 0) await afterEpoch(done / epoch, await current());
      if (checkpoints.due()) await checkpoints.save({ step: done, state: await optimiser.read() });
      report({ stage: 'Training the trunk', done, total, loss: mean(losses) });
    }
    return await current();
  } finally {
    await optimiser.release();
  }
}
