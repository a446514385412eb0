// Snapshot ensembling (Huang et al., 2017) of last layers, on features that the trunk computed once.
import { mean, range } from 'd3-array';
import { createOptimiser, initialState, weightsOf } from '../../engine/adam.ts';
import { row, under, within, type Arrays, type NdArray } from '../../engine/arrays.ts';
import { batches, stepsPerEpoch } from '../../engine/random.ts';
import { cosine } from '../../engine/schedule.ts';
import * as tf from '../../engine/tf.ts';
import { allBut, labelArray, scoresOf, type Case } from '../cases.ts';
import { VIEWS } from '../ensemble.ts';
import { meanAuc } from '../evaluation.ts';
import { linear } from '../layers.ts';
import type { Recipe } from '../recipe.ts';
import type { Report } from '../../engine/progress.ts';
import { labelLoss } from './loss.ts';
import { headLogits, type Features } from './predictions.ts';

export interface Member {
  /** The fold that this member was not trained on. */
  readonly fold: number;
  readonly cycle: number;
  /** The last layer's `weight` and `bias`. */
  readonly head: Arrays;
}

/** The mean AUC of a last layer's mean logit over the views, on the cases at `indices`. */
export async function heldOutAuc(
  head: Arrays,
  features: Features,
  cases: readonly Case[],
  indices: readonly number[],
): Promise<number> {
  const logits = await headLogits(head, features, indices);
  const [count, , findings] = logits.shape;
  const scores: NdArray = {
    shape: [count, findings],
    data: new Float32Array(count * findings).map(
      (_, i) => mean(scoresOf(row(logits, Math.floor(i / findings)), i % findings)) ?? NaN,
    ),
  };
  return meanAuc(
    scores,
    indices.map((index) => cases[index]),
  );
}

/** The snapshots with the highest AUC. Where that is undefined or equal, the later one. */
export const bestSnapshots = <Snapshot extends { cycle: number; auc: number }>(
  snapshots: readonly Snapshot[],
  count: number,
): Snapshot[] => snapshots.toSorted((a, b) => b.auc - a.auc || b.cycle - a.cycle).slice(0, count);

/** Each member starts from `head`. Each fold lists indices into `cases` and `features`. */
export async function trainMembers(
  head: Arrays,
  features: Features,
  cases: readonly Case[],
  folds: readonly (readonly number[])[],
  { seed, members: { batch, cycles, epochsPerCycle, rate, snapshots } }: Recipe,
  report: Report,
): Promise<Member[]> {
  const [findings, width] = head.weight.shape;
  const start = initialState(under('head', head));
  const optimiser = await createOptimiser(
    {
      batchShapes: { features: [batch, VIEWS, width], labels: [batch, findings] },
      decay: 0,
      loss: (weights, inputs) => ({
        loss: labelLoss(linear(weights, 'head', inputs.features), tf.reshape(inputs.labels, [batch, 1, -1])),
      }),
    },
    start,
    'cpu',
  );

  const members: Member[] = [];
  for (const [fold, heldOut] of folds.entries()) {
    const training = allBut(folds, fold);
    const batchAt = batches(training, batch, `members ${seed} ${fold}`);
    const steps = epochsPerCycle * stepsPerEpoch(training.length, batch);
    const candidates: (Member & { auc: number })[] = [];
    await optimiser.reset(start);
    for (const cycle of range(cycles)) {
      for (const step of range(cycle * steps, (cycle + 1) * steps)) {
        const chosen = batchAt(step);
        const inputs = {
          features: features(chosen),
          labels: labelArray(chosen.map((index) => cases[index])),
        };
        await optimiser.step(inputs, step, rate * cosine(step % steps, steps));
      }
      const head = within('head', weightsOf(await optimiser.read()));
      candidates.push({ fold, cycle, head, auc: await heldOutAuc(head, features, cases, heldOut) });
      report({
        stage: 'Training the members',
        done: fold * cycles + cycle + 1,
        total: folds.length * cycles,
      });
    }
    members.push(...bestSnapshots(candidates, snapshots));
  }
  await optimiser.release();
  return members;
}
