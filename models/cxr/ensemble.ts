// Stage 1 of the paper: every member's prediction on every view.
import type { Weights } from '../engine/adam.ts';
import { mapValues, stack, under, type Arrays, type NdArray, type Shape } from '../engine/arrays.ts';
import { constant } from '../engine/program.ts';
import * as tf from '../engine/tf.ts';
import type { Network } from '../engine/trace.ts';
import { ARCHITECTURES, forStem, type Trunk } from './architectures/table.ts';
import { layers, linear } from './layers.ts';
import { STRIDE, type Preprocessing } from './recipe.ts';

export const VIEWS = 5;

const CORNERS = [
  [0, 0],
  [0, 1],
  [1, 0],
  [1, 1],
];
const CENTRE = [0.5, 0.5];

/** How many cells of the feature map lie above each view, and to its left. */
export const PLACES = [...CORNERS, CENTRE];

/** The square of `x` that leaves out `margin`, of which the given shares lie above it and to its left. */
function window(x: tf.Tensor4D, margin: number, [above, left]: readonly number[]): tf.Tensor4D {
  const side = x.shape[1] - margin;
  return tf.slice(x, [0, above * margin, left * margin, 0], [-1, side, side, -1]);
}

/** The weights that average such a window of a map's cells. */
function meanOver(side: number, margin: number, place: readonly number[]): NdArray {
  const inside = (position: number, axis: number): boolean =>
    position >= place[axis] * margin && position < side - (1 - place[axis]) * margin;
  const data = new Float32Array(side * side).map(
    (_, cell) => Number(inside(Math.floor(cell / side), 0) && inside(cell % side, 1)) / (side - margin) ** 2,
  );
  return { shape: [data.length], data };
}

/**
 * From [1, size, size, 1] to `features`, [views, features], for the four corners and then the centre. `cells` are
 * the maps that they were pooled from, [maps, side, side, features]: the whole image's, or one for each crop.
 */
export function viewFeatures(
  { architecture, weights }: Trunk,
  image: tf.Tensor4D,
  { views }: Preprocessing,
): { features: tf.Tensor; cells: tf.Tensor } {
  const [own, tensors] = [ARCHITECTURES[architecture], mapValues(weights, constant)];
  const run = (images: tf.Tensor4D): tf.Tensor4D =>
    own.network(layers(tensors), forStem(own, tensors, images));
  if (views === 'crops') {
    const cells = run(tf.concat(PLACES.map((place) => window(image, STRIDE, place))));
    return { features: tf.mean(cells, [1, 2]), cells };
  }
  const cells = run(image);
  if (views === 'whole') return { features: tf.add(tf.mean(cells, [1, 2]), tf.zeros([VIEWS, 1])), cells };
  // A corner crop is a window of the whole image's map. The centre crop is half a cell off the grid, so its
  // window is the cells that it wholly covers.
  const [, side, , width] = cells.shape;
  const windows = [...CORNERS.map((place) => meanOver(side, 1, place)), meanOver(side, 2, CENTRE)];
  return { features: tf.matMul(constant(stack(windows)), tf.reshape(cells, [side * side, width])), cells };
}

export type TrunkPass = Readonly<Record<'features' | 'cells', NdArray>>;

export const imageShapes = ({ size }: Preprocessing): { image: Shape } => ({ image: [1, size, size, 1] });

export const trunkNetwork =
  (trunk: Trunk, preprocessing: Preprocessing): Network<'image', keyof TrunkPass> =>
  ({ image }) =>
    viewFeatures(trunk, image as tf.Tensor4D, preprocessing);

/** The name of a member's last layer among the heads' weights. */
export const headName = (member: number): string => `member${member}`;

/** A pack's heads, from each member's `weight` and `bias`. */
export const headsOf = (members: readonly { readonly head: Arrays }[]): Arrays =>
  Object.fromEntries(members.flatMap(({ head }, index) => Object.entries(under(headName(index), head))));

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
