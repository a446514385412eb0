// Layers over weights named and shaped as PyTorch saves them, so that published checkpoints load unchanged.
import type { Weights } from '../engine/adam.ts';
import * as tf from '../engine/tf.ts';
import { concatenate, EPSILON, normalise, type Normalised } from './batch-norm.ts';

export const MOMENTUM = 0.1;

export const isStatistic = (name: string): boolean => /\.running_(mean|var)$/.test(name);

export interface Layers {
  /** Pads evenly, as PyTorch does; TensorFlow's 'same' does not at stride 2. By default, by half the window. */
  conv(name: string, x: tf.Tensor4D, stride?: number, padding?: number): tf.Tensor4D;
  /** A 3 × 3 filter for each channel. */
  depthwise(name: string, x: tf.Tensor4D): tf.Tensor4D;
  norm(name: string, x: tf.Tensor4D): tf.Tensor4D;
  /** Concatenates channels. However many layers then normalise them, their statistics are taken once. */
  join(x: tf.Tensor4D, more: tf.Tensor4D): tf.Tensor4D;
  /** The running statistics after this pass, for the layers that are learning. */
  readonly statistics: Weights;
}

/** Layers for which `learning` holds normalise by the batch's statistics, the rest by their running ones. */
export function layers(weights: Weights, learning: (name: string) => boolean = () => false): Layers {
  const statistics: Record<string, tf.Tensor> = {};
  const joined = new Map<tf.Tensor, tf.Tensor4D[]>();
  const standardised = new Map<tf.Tensor, Normalised>();
  const weight = (name: string): tf.Tensor => {
    if (!(name in weights)) throw new Error(`The weights lack ${name}.`);
    return weights[name];
  };
  const track = (name: string, value: tf.Tensor): void => {
    statistics[name] = tf.add(tf.mul(weight(name), 1 - MOMENTUM), tf.mul(value, MOMENTUM));
  };
  function standardise(x: tf.Tensor4D): Normalised {
    const [parts, channels] = [joined.get(x), [x.shape[3]]];
    const result =
      standardised.get(x) ??
      (parts ? concatenate(parts.map(standardise)) : normalise(x, tf.ones(channels), tf.zeros(channels)));
    standardised.set(x, result);
    return result;
  }
  function normaliseJoined(x: tf.Tensor4D, scale: tf.Tensor, shift: tf.Tensor): Normalised {
    const { value, ...moments } = standardise(x);
    return { value: tf.add(tf.mul(value, scale), shift), ...moments };
  }

  return {
    statistics,
    conv(name, x, stride = 1, padding) {
      const filter = tf.transpose(weight(`${name}.weight`) as tf.Tensor4D, [2, 3, 1, 0]); // OIHW → HWIO
      return tf.conv2d(x, filter, stride, padding ?? (filter.shape[0] - 1) / 2);
    },
    depthwise: (name, x) =>
      tf.depthwiseConv2d(x, tf.transpose(weight(`${name}.weight`) as tf.Tensor4D, [2, 3, 0, 1]), 1, 'same'),
    norm(name, x) {
      const [scale, shift, ...running] = ['weight', 'bias', 'running_mean', 'running_var'].map(
        (part) => weight(`${name}.${part}`) as tf.Tensor1D,
      );
      if (!learning(name)) return tf.batchNorm(x, running[0], running[1], shift, scale, EPSILON);
      const { value, mean, variance } = (joined.has(x) ? normaliseJoined : normalise)(x, scale, shift);
      const count = x.size / mean.size;
      track(`${name}.running_mean`, mean);
      track(`${name}.running_var`, tf.mul(variance, count / Math.max(count - 1, 1)));
      return value;
    },
    join(x, more) {
      const both = tf.concat([x, more], 3);
      joined.set(both, [x, more]);
      return both;
    },
  };
}

/** x · Wᵀ + b over the last axis. */
export function linear(weights: Weights, name: string, x: tf.Tensor): tf.Tensor {
  const weight = weights[`${name}.weight`];
  const [outputs, inputs] = weight.shape;
  const product = tf.matMul(tf.reshape(x, [-1, inputs]), weight, false, true);
  return tf.reshape(tf.add(product, weights[`${name}.bias`]), [...x.shape.slice(0, -1), outputs]);
}

/** Binary cross-entropy of each logit: −log σ(z) where the label is 1, −log σ(−z) where it is 0. */
export const crossEntropy = (logits: tf.Tensor, labels: tf.Tensor): tf.Tensor =>
  tf.sub(tf.softplus(logits), tf.mul(logits, labels));
