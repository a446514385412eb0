// Stage 1 of the paper: every member's prediction on every view.
import type { Weights } from '../engine/adam.ts';
import * as tf from '../engine/tf.ts';
import { layers, linear } from './layers.ts';
import { STRIDE, type Preprocessing } from './recipe.ts';
import { resnet18 } from './resnet18.ts';

export const VIEWS = 5;

const CORNERS = [
  [0, 0],
  [0, 1],
  [1, 0],
  [1, 1],
];

/** The square of `x` that leaves out `margin`, of which the given shares lie above it and to its left. */
function window(x: tf.Tensor4D, margin: number, [above, left]: readonly number[]): tf.Tensor4D {
  const side = x.shape[1] - margin;
  return tf.slice(x, [0, above * margin, left * margin, 0], [-1, side, side, -1]);
}

/** [1, size, size, 1] → [views, features]: the four corners, then the centre. */
export function viewFeatures(trunk: Weights, image: tf.Tensor4D, { views }: Preprocessing): tf.Tensor {
  const centre = [0.5, 0.5];
  if (views === 'crops') {
    const crops = [...CORNERS, centre].map((place) => window(image, STRIDE, place));
    return tf.mean(resnet18(layers(trunk), tf.concat(crops)), [1, 2]);
  }
  // A corner crop is a window of the whole image's map. The centre crop is half a cell off the grid, so its
  // window is the cells that it wholly covers.
  const map = resnet18(layers(trunk), image);
  const windows = [...CORNERS.map((place) => window(map, 1, place)), window(map, 2, centre)];
  return tf.concat(windows.map((cells) => tf.mean(cells, [1, 2])));
}

/** The name of a member's last layer among the heads' weights. */
export const headName = (member: number): string => `member${member}`;

/** Each member's [batch, views, features] → [batch, members × views, findings] of logits. */
export const memberLogits = (heads: Weights, features: readonly tf.Tensor[]): tf.Tensor =>
  tf.concat(
    features.map((own, member) => linear(heads, headName(member), own)),
    1,
  );

/** The paper's baseline, the mean of the predictions' probabilities, as a logit: [batch, findings]. */
export function plainAverage(logits: tf.Tensor): tf.Tensor {
  // log Σ σ(z), by way of log σ(z) = −softplus(−z), so that no extreme logit rounds to a certainty.
  const logTotal = (z: tf.Tensor): tf.Tensor => tf.logSumExp(tf.neg(tf.softplus(tf.neg(z))), 1);
  return tf.sub(logTotal(logits), logTotal(tf.neg(logits)));
}
