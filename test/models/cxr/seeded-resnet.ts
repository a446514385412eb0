import { layers, linear } from '../../../models/cxr/layers.ts';
import { resnet18 } from '../../../models/cxr/resnet18.ts';
import { mapValues } from '../../../models/engine/arrays.ts';
import { constant, runOnce } from '../../../models/engine/program.ts';
import * as tf from '../../../models/engine/tf.ts';
import { DEVICE, noise } from '../engine/oracle.ts';

/** A ResNet-18 of 20 classes that needs no download. `timm-logits.json` is what timm makes of it. */
export function seededResnet() {
  const weights = { 'fc.weight': noise([20, 512], 'fc', -0.1, 0.1), 'fc.bias': noise([20], 'bias') };
  const add = (conv, norm, outputs, inputs, side) => {
    const size = Math.sqrt(3 / inputs) / side;
    weights[`${conv}.weight`] = noise([outputs, inputs, side, side], conv, -size, size);
    for (const [name, low] of Object.entries({
      weight: 0.5,
      running_var: 0.5,
      bias: -0.5,
      running_mean: -0.5,
    }))
      weights[`${norm}.${name}`] = noise([outputs], norm + name, low, low + 1);
  };
  add('conv1', 'bn1', 64, 3, 7);
  [64, 128, 256, 512].forEach((width, index) => {
    const [stage, inputs] = [`layer${index + 1}`, Math.max(width / 2, 64)];
    for (const block of [0, 1])
      for (const n of [1, 2])
        add(
          `${stage}.${block}.conv${n}`,
          `${stage}.${block}.bn${n}`,
          width,
          block + n === 1 ? inputs : width,
          3,
        );
    if (index > 0) add(`${stage}.0.downsample.0`, `${stage}.0.downsample.1`, width, inputs, 1);
  });
  // Odd and unequal sides, where uneven padding or a swapped axis would show.
  return { weights, images: noise([2, 75, 98, 3], 'images', -2, 2) };
}

export async function logitsOf({ weights, images }) {
  const network = (inputs) => {
    const tensors = mapValues(weights, constant);
    return { logits: linear(tensors, 'fc', tf.mean(resnet18(layers(tensors), inputs.images), [1, 2])) };
  };
  return (await runOnce(network, { images }, DEVICE)).logits.data;
}
