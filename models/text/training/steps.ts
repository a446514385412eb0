// Training steps, which any number of threads take in turn on shared tables, without locks (Hogwild; Niu et
// al., 2011). Two steps seldom write the same row at the same moment, and a lost update does no harm.
import { range } from 'd3-array';
import { batches, seeded, stepsPerEpoch } from '../../engine/random.ts';
import { cosine } from '../../engine/schedule.ts';
import type { Network } from '../fastmpn.ts';
import { headRows, type Head } from '../heads.ts';
import type { TextRecipe } from '../recipe.ts';
import { UNKNOWN } from '../tokens.ts';
import { applyAdam, type Adam } from './adam.ts';
import { accumulate, gradientsFor, type Example } from './gradients.ts';

const WARM_UP = 0.2;

/** All that a thread needs, and all of it can be sent to one. */
export interface Training {
  readonly network: Network;
  readonly adam: Adam;
  readonly heads: readonly Head[];
  readonly recipe: TextRecipe;
  readonly examples: number;
}

export const totalSteps = ({ recipe, examples }: Training): number =>
  recipe.epochs * stepsPerEpoch(examples, recipe.batch);

/** Returns a function that takes one step, and gives its mean loss. */
export function stepper(training: Training, exampleAt: (index: number) => Example): (step: number) => number {
  const { network, adam, heads, recipe, examples } = training;
  const gradients = gradientsFor(network);
  const rows = headRows(heads);
  const batchAt = batches(range(examples), recipe.batch, `reports ${recipe.seed}`);

  return (step) => {
    const random = seeded('dropout', recipe.seed, step);
    let loss = 0;
    for (const index of batchAt(step)) {
      const { words, labels } = exampleAt(index);
      const thinned = words.slice();
      if (recipe.wordDropout > 0)
        for (let n = 0; n < words.length; n++) if (random() < recipe.wordDropout) thinned[n] = UNKNOWN;
      loss += accumulate(network, rows, { words: thinned, labels }, recipe.dropout, random, gradients);
    }
    applyAdam(
      network.tables,
      adam,
      gradients,
      step,
      recipe.rate * cosine(step, totalSteps(training), WARM_UP),
    );
    return loss / recipe.batch;
  };
}
