// Fits the graph network, on patients whom no member has seen.
import { maxIndex, mean, range } from 'd3-array';
import { createOptimiser, initialState, weightsOf } from '../../engine/adam.ts';
import { mapValues, row, take, zeros, type Arrays, type NdArray } from '../../engine/arrays.ts';
import { compile, runOnce, type Device } from '../../engine/program.ts';
import { batches, seeded, stepsPerEpoch } from '../../engine/random.ts';
import * as tf from '../../engine/tf.ts';
import { allBut, labelArray, scoresOf, splitByPatient, type Case } from '../cases.ts';
import type { Edge } from '../comorbidity.ts';
import { meanAuc } from '../evaluation.ts';
import { foldEdges, fuse, initialWeights, isEdgeWeight, layerWidths } from '../fusion.ts';
import type { FusionForm, Recipe } from '../recipe.ts';
import type { Report } from '../../engine/progress.ts';
import { labelLoss } from './loss.ts';

export const FUSION_FOLDS = 4;

/** Where training may stop, as shares of the recipe's steps. */
const STOPS = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 1];

export interface FittedFusion {
  /** Fitted on every case, with the edge network folded. */
  readonly weights: Arrays;
  readonly steps: number;
  /** [cases, findings]: each case's logits from a network that was fitted without its patient. */
  readonly unseen: NdArray;
}

const findingMeans = (scores: NdArray): number[] =>
  range(scores.shape[1]).map((finding) => mean(scoresOf(scores, finding)) ?? 0);

const shifted = ({ shape, data }: NdArray, by: readonly number[], sign: 1 | -1): NdArray => ({
  shape,
  data: data.map((score, i) => score + sign * by[i % by.length]),
});

/** `logits` is [cases, predictions, findings]. Cross-validation by patient chooses how long to train. */
export async function fitFusion(
  form: FusionForm,
  logits: NdArray,
  cases: readonly Case[],
  edges: readonly Edge[],
  { seed, fusion: { batch, decay, epochs, layers, penalty, rate, steps, width } }: Recipe,
  report: Report,
  device: Device = 'cpu',
): Promise<FittedFusion> {
  const labels = labelArray(cases);
  const { centre } = await runOnce(
    (inputs) => ({ centre: tf.mean(inputs.logits, [0, 1]) }),
    { logits },
    'cpu',
  );
  const drawn = initialWeights(form, layerWidths(logits.shape[1], width, layers), seeded('fusion', seed));
  const start = initialState(
    { ...drawn, centre },
    (name) => name in drawn && (edges.length > 0 || !isEdgeWeight(name)),
  );
  const optimiser = await createOptimiser(
    {
      batchShapes: { logits: logits.shape.with(0, batch), labels: labels.shape.with(0, batch) },
      decay,
      loss: (weights, inputs) => ({
        loss: Object.keys(penalty > 0 ? drawn : {}).reduce(
          (loss, name) => tf.add(loss, tf.mul(tf.sum(tf.square(weights[name])), penalty / 2)),
          labelLoss(fuse(form, foldEdges(weights, edges), edges, inputs.logits), inputs.labels),
        ),
      }),
    },
    start,
    device,
  );
  const predictor = await compile(
    ({ logits, ...weights }) => ({ fused: fuse(form, foldEdges(weights, edges), edges, logits) }),
    mapValues<string, NdArray, readonly number[]>({ ...weightsOf(start), logits }, ({ shape }) => shape),
    'cpu',
  );

  /** Trains from the start on `indices`, and gives the weights at each stop. */
  async function train(indices: readonly number[], stops: readonly number[]): Promise<Arrays[]> {
    const batchAt = batches(indices, batch, `fusion ${seed}`);
    const snapshots: Arrays[] = [];
    await optimiser.reset(start);
    let step = 0;
    for (const stop of stops) {
      for (; step < stop; step++)
        await optimiser.step(
          { logits: take(logits, batchAt(step)), labels: take(labels, batchAt(step)) },
          step,
          rate,
        );
      snapshots.push(weightsOf(await optimiser.read()));
    }
    return snapshots;
  }

  const stops = epochs
    ? [epochs * stepsPerEpoch(cases.length, batch)]
    : STOPS.map((share) => Math.ceil(share * steps));
  const unseen = stops.map(() => zeros(labels.shape));
  const folds = splitByPatient(cases, Array<number>(FUSION_FOLDS).fill(1), `fusion folds ${seed}`);
  for (const [fold, heldOut] of folds.entries()) {
    for (const [stop, weights] of (await train(allBut(folds, fold), stops)).entries()) {
      const { fused } = await predictor.run({ ...weights, logits });
      // A fold's network leans towards the other folds' prevalence, and so away from its own. Left in, that
      // offset would lower the pooled AUC; taking it out needs no label.
      const centred = shifted(fused, findingMeans(fused), -1);
      for (const index of heldOut) row(unseen[stop], index).data.set(row(centred, index).data);
    }
    report({ stage: `Fitting the ${form} fusion`, done: fold + 1, total: folds.length });
  }
  const best = Math.max(
    maxIndex(unseen, (scores) => meanAuc(scores, cases)),
    0,
  );
  const [fitted] = await train(range(cases.length), [stops[best]]);
  const { fused } = await predictor.run({ ...fitted, logits });
  await Promise.all([optimiser.release(), predictor.release()]);
  const weights = await runOnce((unfolded) => foldEdges(unfolded, edges), fitted, 'cpu');
  return { weights, steps: stops[best], unseen: shifted(unseen[best], findingMeans(fused), 1) };
}
