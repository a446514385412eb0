import { range } from 'd3-array';
import {
  among,
  ARCHITECTURES,
  greyStem,
  type ArchitectureName,
} from '../../models/cxr/architectures/table.ts';
import { crossEntropy, isStatistic, layers, linear } from '../../models/cxr/layers.ts';
import { createOptimiser, initialState, type Objective } from '../../models/engine/adam.ts';
import { mapValues, pick, type Arrays } from '../../models/engine/arrays.ts';
import { constant, type Device } from '../../models/engine/program.ts';
import * as tf from '../../models/engine/tf.ts';
import { noise, timmName } from './network-inputs.ts';
import type { Peer } from './peer.ts';
import { alternate, timeEach, type Measurement } from './timing.ts';

const STEPS = 2;
const FINDINGS = 14;
const RATE = 1e-4;

/** A small batch and the default recipe's, which the larger networks leave to a GPU: it takes 16 GB or more. */
export const stepSizes = (name: ArchitectureName, device: Device): number[] =>
  name === 'resnet18' || device === 'gpu' ? [8, 32] : [8];

/** As both sides train: grey crops, a frozen stem, the batch's statistics after it, and AdamW. */
export async function timeStep(
  name: ArchitectureName,
  weights: Arrays,
  size: number,
  device: Device,
  peer?: Peer,
): Promise<Measurement> {
  const architecture = ARCHITECTURES[name];
  const stem = greyStem(architecture, weights);
  const learning = (layer: string): boolean => !among(architecture.stem)(layer);
  const batch = { images: noise([size, 288, 288, 1], -2, 2), labels: noise([size, FINDINGS], 0, 1) };
  const objective: Objective<keyof typeof batch> = {
    batchShapes: mapValues(batch, ({ shape }) => shape),
    decay: 0.01,
    loss(trained, { images, labels }) {
      const net = layers({ ...mapValues(stem, constant), ...trained }, learning);
      const features = tf.mean(architecture.network(net, images as tf.Tensor4D), [1, 2]);
      return {
        loss: tf.mean(crossEntropy(linear(trained, 'head', features), labels)),
        updates: net.statistics,
      };
    },
  };
  const start = {
    ...pick(weights, learning),
    'head.weight': noise([FINDINGS, architecture.features], -0.02, 0.02),
    'head.bias': noise([FINDINGS], -0.02, 0.02),
  };
  const optimiser = await createOptimiser(
    objective,
    initialState(start, (key) => !isStatistic(key)),
    device,
  );
  return alternate(
    `One ${architecture.title} training step, ${size} images of 288 × 288`,
    (round) => timeEach(range(STEPS), (step) => optimiser.step(batch, round * STEPS + step, RATE)),
    peer &&
      (() =>
        peer.time({ steps: STEPS, model: timmName(architecture), batch: size, frozen: architecture.stem })),
  ).finally(() => optimiser.release());
}
