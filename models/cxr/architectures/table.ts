// What training and packs need to know of each architecture.
import { range } from 'd3-array';
import { pick, zeros, type Arrays, type NdArray } from '../../engine/arrays.ts';
import * as tf from '../../engine/tf.ts';
import type { Weights } from '../../engine/adam.ts';
import type { EightBitRecord } from '../eight-bit/record.ts';
import type { Layers } from '../layers.ts';
import { ArchitectureName } from '../recipe.ts';
import { IMAGENET_GREY } from '../standardise.ts';
import { densenet121 } from './densenet121.ts';
import { resnet18 } from './resnet18.ts';
import { xception } from './xception.ts';

export interface Architecture {
  readonly title: string;
  /** Takes a side of 32n pixels to a map of n × n cells. */
  readonly network: (net: Layers, images: tf.Tensor4D) => tf.Tensor4D;
  /** The channels of that map. */
  readonly features: number;
  /** Whether 8 bits make its pass enough faster to be worth their error. */
  readonly gainsByBytes: boolean;
  /** The layers before the first stage, from the convolution that meets the image. */
  readonly stem: readonly string[];
  /** The layers of each stage, from first to last. */
  readonly stages: readonly (readonly string[])[];
  /** The published last layer. */
  readonly classifier: string;
  /** A weight that its checkpoints hold and, where it has deeper relatives, one that only theirs do. */
  readonly signature: { readonly holds: string; readonly lacks?: string };
  /** ImageNet weights on the Hugging Face hub, with the checksum of their `model.safetensors` where it is known. */
  readonly published: { readonly repository: string; readonly sha256?: string };
}

export type { ArchitectureName };

/** A network up to its last map of features. */
export interface Trunk {
  readonly architecture: ArchitectureName;
  readonly weights: Arrays;
  /** It holds for these weights only. */
  readonly eightBit?: EightBitRecord;
}

export const ARCHITECTURES: Readonly<Record<ArchitectureName, Architecture>> = {
  resnet18: {
    title: 'ResNet-18',
    network: resnet18,
    features: 512,
    gainsByBytes: true,
    stem: ['conv1', 'bn1'],
    stages: [['layer1'], ['layer2'], ['layer3'], ['layer4']],
    classifier: 'fc',
    signature: { holds: 'layer4.1.conv2.weight', lacks: 'layer4.2.conv1.weight' },
    published: {
      repository: 'timm/resnet18.a1_in1k',
      sha256: '80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612',
    },
  },
  densenet121: {
    title: 'DenseNet-121',
    network: densenet121,
    features: 1024,
    gainsByBytes: false,
    stem: ['features.conv0', 'features.norm0'],
    stages: [
      ['features.denseblock1'],
      ['features.transition1', 'features.denseblock2'],
      ['features.transition2', 'features.denseblock3'],
      ['features.transition3', 'features.denseblock4', 'features.norm5'],
    ],
    classifier: 'classifier',
    signature: {
      holds: 'features.denseblock4.denselayer16.conv2.weight',
      lacks: 'features.denseblock4.denselayer17.conv2.weight',
    },
    published: {
      repository: 'timm/densenet121.ra_in1k',
      sha256: 'eae900d8ae5b3716efa7f443fcc692aeb5a7f01f72581835c03c8c495f9eda10',
    },
  },
  xception: {
    title: 'Xception',
    network: xception,
    features: 2048,
    gainsByBytes: true,
    stem: ['conv1', 'bn1', 'conv2', 'bn2'],
    stages: [
      ['block1'],
      ['block2'],
      range(3, 12).map((block) => `block${block}`),
      ['block12', 'conv3', 'bn3', 'conv4', 'bn4'],
    ],
    classifier: 'fc',
    signature: { holds: 'block12.rep.4.pointwise.weight' },
    published: { repository: 'timm/legacy_xception.tf_in1k' },
  },
};

export const ARCHITECTURE_NAMES = ArchitectureName.options;

export const architectureOf = (weights: Arrays): ArchitectureName | undefined =>
  ARCHITECTURE_NAMES.find((name) => {
    const { holds, lacks } = ARCHITECTURES[name].signature;
    return holds in weights && !(lacks && lacks in weights);
  });

/** Whether a layer or a weight is one of `layers`, or inside one. */
export const among =
  (layers: readonly string[]) =>
  (name: string): boolean =>
    layers.some((layer) => name === layer || name.startsWith(`${layer}.`));

const IMAGENET_CHANNELS = [
  { mean: 0.485, deviation: 0.229 },
  { mean: 0.456, deviation: 0.224 },
  { mean: 0.406, deviation: 0.225 },
];

/** Grey images as the stem takes them. One that kept its colours gets three copies, each with ImageNet's statistics. */
export function forStem({ stem }: Architecture, weights: Weights, grey: tf.Tensor4D): tf.Tensor4D {
  if (weights[`${stem[0]}.weight`].shape[1] === 1) return grey;
  const levels = tf.add(tf.mul(grey, IMAGENET_GREY.deviation), IMAGENET_GREY.mean);
  return tf.concat(
    IMAGENET_CHANNELS.map(({ mean, deviation }) => tf.div<tf.Tensor4D>(tf.sub(levels, mean), deviation)),
    3,
  );
}

/** A filter gives the same on a grey image copied to every channel as its sum over channels gives on one. */
function greyFilter({ shape: [outputs, inputs, height, width], data }: NdArray): NdArray {
  const grey = zeros([outputs, 1, height, width]);
  const area = height * width;
  data.forEach((value, i) => (grey.data[Math.floor(i / (inputs * area)) * area + (i % area)] += value));
  return grey;
}

/** The stem's weights, for images of one channel. */
export function greyStem({ stem }: Architecture, weights: Arrays): Arrays {
  const first = `${stem[0]}.weight`;
  return { ...pick(weights, among(stem)), [first]: greyFilter(weights[first]) };
}
