import { range } from 'd3-array';
import { architectureOf, ARCHITECTURE_NAMES, ARCHITECTURES } from '../../models/cxr/architectures/table.ts';
import { untrainedWeights } from '../../models/cxr/architectures/untrained.ts';
import { layers } from '../../models/cxr/layers.ts';
import { mapValues, type Arrays } from '../../models/engine/arrays.ts';
import { chooseDevice, type DeviceRequest } from '../../models/engine/device.ts';
import { compile, constant, type Device } from '../../models/engine/program.ts';
import * as tf from '../../models/engine/tf.ts';
import { blameCall, noteDevice } from '../cli/output.ts';
import { noise, timmName } from './network-inputs.ts';
import { withPeer, type Peer } from './peer.ts';
import { timeStep } from './step.ts';
import { alternate, timeEach, type Measurement } from './timing.ts';

const PASSES = 20;

/** With three channels, as the peer's has, although a pack's own first layer takes one. */
async function timePass(trunk: Arrays, device: Device, peer?: Peer): Promise<Measurement> {
  const name = architectureOf(trunk);
  if (!name) throw new Error('These weights are of no architecture that Hilum knows.');
  const architecture = ARCHITECTURES[name];
  const first = `${architecture.stem[0]}.weight`;
  const weights = { ...trunk, [first]: noise(trunk[first].shape.with(1, 3), -0.1, 0.1) };
  const image = noise([1, 320, 320, 3], -2, 2);
  const program = await compile(
    (inputs) => ({
      features: tf.mean(
        architecture.network(layers(mapValues(weights, constant)), inputs.image as tf.Tensor4D),
        [1, 2],
      ),
    }),
    { image: image.shape },
    device,
  );
  return alternate(
    `One ${architecture.title} pass, 320 × 320`,
    () => timeEach(range(PASSES), () => program.run({ image })),
    peer && (() => peer.time({ pass: PASSES, model: timmName(architecture) })),
  ).finally(() => program.release());
}

/** A pass and a training step of each architecture. The weights are random, which changes no timing. */
export async function benchNetworks(
  options: { readonly device: DeviceRequest; readonly python?: string },
  show: (measurement: Measurement) => void,
): Promise<void> {
  const choice = await chooseDevice(options.device).catch(blameCall);
  noteDevice(choice);
  await withPeer(options.python, 'networks', choice.device, async (peer) => {
    for (const name of ARCHITECTURE_NAMES) {
      const weights = untrainedWeights(name);
      show(await timePass(weights, choice.device, peer));
      show(await timeStep(name, weights, choice.device, peer));
    }
  });
}
