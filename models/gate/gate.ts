import { greatest, range } from 'd3-array';
import type { Runner } from '../cxr/screener.ts';
import type { Square } from '../cxr/standardise.ts';
import { mapValues, stack, type Arrays } from '../engine/arrays.ts';
import { compile, constant } from '../engine/program.ts';
import * as tf from '../engine/tf.ts';
import { INPUT, inputOf, SIDE, sightLogits, SIGHTS, thumbnail, type Cells, type Sight } from './network.ts';

export type Verdict = Sight | 'blank';

/** A picture is a chest if the network gives that more weight than all else together. */
const LIKELY = 0.5;

/** Margins that leave less of a side than this are wider than the network learnt to see past. */
const LEAST_FILLED = 0.7;

/** The lines between flat margins. A line starts every `between` cells, and its own cells are `along` apart. */
function content(small: Square, between: number, along: number): Cells {
  const lines = range(SIDE);
  const varies = (line: number): boolean =>
    lines.some((cell) => Math.abs(small[line * between + cell * along] - small[line * between]) > 2);
  return [Math.max(lines.findIndex(varies), 0), lines.findLastIndex(varies) + 1 || SIDE];
}

/** Always on the CPU, which is done sooner than a GPU has the picture, and gives every machine one verdict. */
export async function createGate(weights: Arrays): Promise<Runner<Verdict>> {
  const program = await compile(
    ({ views }) => ({
      chances: tf.exp(tf.logSoftmax(tf.mean(sightLogits(mapValues(weights, constant), views), 0))),
    }),
    { views: [2, ...INPUT] },
    'cpu',
    { manner: 'tiny' },
  );
  async function look(small: Square): Promise<Sight> {
    const mirrored = small.map((_, i) => small[i + SIDE - 1 - 2 * (i % SIDE)]);
    const { chances } = await program.run({ views: stack([small, mirrored].map(inputOf)) });
    const chanceOf = (sight: Sight): number => chances.data[SIGHTS.indexOf(sight)];
    return chanceOf('chest') > LIKELY ? 'chest' : (greatest(SIGHTS.slice(1), chanceOf) ?? 'other');
  }
  return {
    async run(square) {
      const small = thumbnail(square);
      if (small.every((grey) => grey === small[0])) return 'blank';
      const sight = await look(small);
      if (sight !== 'chest') return sight;
      const inner = [content(small, 1, SIDE), content(small, SIDE, 1)] as const;
      return inner.some(([from, to]) => to - from < LEAST_FILLED * SIDE)
        ? look(thumbnail(square, ...inner))
        : sight;
    },
    release: () => program.release(),
  };
}
