// Layers over weights named and shaped as PyTorch saves them, so that published checkpoints load unchanged.
import type { Weights } from '../engine/adam.ts';
import * as tf from '../engine/tf.ts';

const EPSILON = 1e-5;
const MOMENTUM = 0.1;

export const isStatistic = (name: string): boolean => /\.running_(mean|var)$/.test(name);

export interface Layers {
  /** Pads evenly, as PyTorch does; TensorFlow's 'same' does not at stride 2. */
  conv(name: string, x: tf.Tensor4D, stride?: number): tf.Tensor4D;
  norm(name: string, x: tf.Tensor4D): tf.Tensor4D;
  /** The running statistics after this pass, for the layers that are learning. */
  readonly statistics: Weights;
}

/** Layers for which `learning` holds normalise by the batch's statistics, the rest by their running ones. */
export function layers(weights: Weights, learning: (name: string) => boolean = () => false): Layers {
  const statistics: Record<string, tf.Tensor> = {};
  const weight = (name: string): tf.Tensor => {
    if (!(name in weights)) throw new Error(`The weights lack ${name}.`);
    return weights[name];
  };
  const track = (name: string, value: tf.Tensor): void => {
    statistics[name] = tf.add(tf.mul(weight(name), 1 - MOMENTUM), tf.mul(value, MOMENTUM));
  };

  return {
    statistics,
    conv(name, x, stride = 1) {
      const filter = tf.transpose(weight(`${name}.weight`) as tf.Tensor4D, [2, 3, 1, 0]); // OIHW → HWIO
      return tf.conv2d(x, filter, stride, (filter.shape[0] - 1) / 2);
    },
    norm(name, x) {
      const scaleFor = (variance: tf.Tensor): tf.Tensor =>
        tf.div(weight(`${name}.weight`), tf.sqrt(tf.add(variance, EPSILON)));
      if (!learning(name)) {
        // One product and one sum, which ONNX Runtime folds into the convolution before them.
        const scale = scaleFor(weight(`${name}.running_var`));
        return tf.add(
          tf.mul(x, scale),
          tf.sub(weight(`${name}.bias`), tf.mul(weight(`${name}.running_mean`), scale)),
        );
      }
      const mean = tf.mean(x, [0, 1, 2]);
      const centred = tf.sub(x, mean);
      const variance = tf.mean(tf.square(centred), [0, 1, 2]);
      const count = x.size / mean.size;
      track(`${name}.running_mean`, mean);
      track(`${name}.running_var`, tf.mul(variance, count / Math.max(count - 1, 1)));
      return tf.add(tf.mul(centred, scaleFor(variance)), weight(`${name}.bias`));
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
