import { range } from 'd3-array';
import { layers } from '../../models/cxr/layers.ts';
import { resnet18 } from '../../models/cxr/resnet18.ts';
import { generate, mapValues, type Arrays } from '../../models/engine/arrays.ts';
import { compile, constant, type Device } from '../../models/engine/program.ts';
import { between, seeded } from '../../models/engine/random.ts';
import * as tf from '../../models/engine/tf.ts';
import type { Peer } from './peer.ts';
import { alternate, timeEach, type Measurement } from './timing.ts';

const PASSES = 20;

/** With three channels, as the peer's has, although a pack's own first layer takes one. */
export async function timePass(trunk: Arrays, device: Device, peer?: Peer): Promise<Measurement> {
  const random = seeded('bench');
  const weights = { ...trunk, 'conv1.weight': generate([64, 3, 7, 7], () => between(random, -0.1, 0.1)) };
  const image = generate([1, 320, 320, 3], () => between(random, -2, 2));
  const program = await compile(
    (inputs) => ({
      features: tf.mean(resnet18(layers(mapValues(weights, constant)), inputs.image as tf.Tensor4D), [1, 2]),
    }),
    { image: image.shape },
    device,
  );
  return alternate(
    'One ResNet-18 pass, 320 × 320',
    () => timeEach(range(PASSES), () => program.run({ image })),
    peer && (() => peer.time({ pass: PASSES })),
  ).finally(() => program.release());
}
