// Snapshot ensembling (Huang et al., 2017) of last layers, on features that the trunk computed once.
import { range } from 'd3-array';
import { createOptimiser, initialState, weightsOf } from '../../engine/adam.ts';
import { mapValues, take, within, type Arrays, type NdArray } from '../../engine/arrays.ts';
import { constant, runOnce } from '../../engine/program.ts';
import { batches, stepsPerEpoch } from '../../engine/random.ts';
import * as tf from '../../engine/tf.ts';
import { allBut, labelArray, type Case } from '../cases.ts';
import { meanAuc } from '../evaluation.ts';
import { crossEntropy, linear } from '../layers.ts';
import type { Recipe, Report } from '../recipe.ts';
import { cosine } from '../../engine/schedule.ts';
import { HEAD } from './trunk.ts';

export interface Member {
  /** The fold that this member's last layer was not trained on. */
  readonly fold: number;
  readonly cycle: number;
  readonly head: Arrays;
}

/** `features` is [cases, views, features], and each fold lists indices into it and into `cases`. */
export async function trainMembers(
  sharedHead: Arrays,
  features: NdArray,
  cases: readonly Case[],
  folds: readonly (readonly number[])[],
  { seed, members: { batch, cycles, epochsPerCycle, rate, snapshots } }: Recipe,
  report: Report,
): Promise<Member[]> {
  const labels = labelArray(cases);
  const start = initialState(sharedHead);
  const optimiser = await createOptimiser(
    {
      batchShapes: { features: features.shape.with(0, batch), labels: labels.shape.with(0, batch) },
      decay: 0,
      loss: (head, inputs) => ({
        loss: tf.mean(
          crossEntropy(linear(head, HEAD, inputs.features), tf.reshape(inputs.labels, [batch, 1, -1])),
        ),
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
    const candidates: { member: Member; auc: number }[] = [];
    optimiser.reset(start);
    for (const cycle of range(cycles)) {
      for (const step of range(cycle * steps, (cycle + 1) * steps)) {
        const inputs = { features: take(features, batchAt(step)), labels: take(labels, batchAt(step)) };
        await optimiser.step(inputs, step, rate * cosine(step % steps, steps));
      }
      const head = weightsOf(await optimiser.read());
      const { scores } = await runOnce(
        (inputs) => ({ scores: tf.mean(linear(mapValues(head, constant), HEAD, inputs.features), 1) }),
        { features: take(features, heldOut) },
        'cpu',
      );
      const heldOutCases = heldOut.map((index) => cases[index]);
      candidates.push({
        member: { fold, cycle, head: within(HEAD, head) },
        auc: meanAuc(scores, heldOutCases),
      });
      report({
        stage: 'Training the members',
        done: fold * cycles + cycle + 1,
        total: folds.length * cycles,
      });
    }
    const best = candidates.sort((a, b) => b.auc - a.auc).slice(0, snapshots);
    members.push(...best.map(({ member }) => member));
  }
  await optimiser.release();
  return members;
}
