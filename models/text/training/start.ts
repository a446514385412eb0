// A network to start from: new, or grown from a pack's to hold new words, edges and codes.
import { randomNormal } from 'd3-random';
import { range, sum } from 'd3-array';
import { mapValues } from '../../engine/arrays.ts';
import { seeded, shuffled } from '../../engine/random.ts';
import type { Network, Tables } from '../fastmpn.ts';
import { headRows, type Head } from '../heads.ts';
import { addToPair, numberPairs, pairsIn, pairTable, pairValue } from '../pairs.ts';
import type { TextRecipe } from '../recipe.ts';
import { UNKNOWN } from '../tokens.ts';
import { rowWidth, type Adam } from './adam.ts';
import type { Example } from './gradients.ts';

/** Counting stops at this many different pairs. A larger corpus is sampled, which finds its common ones. */
const MOST_PAIRS = 10e6;

export interface Model {
  readonly vocabulary: readonly string[];
  readonly heads: readonly Head[];
  readonly network: Network;
}

export interface Corpus {
  readonly examples: number;
  readonly words: number;
  exampleAt(index: number): Example;
}

const shared = (length: number): Float32Array => new Float32Array(new SharedArrayBuffer(4 * length));

/** Pairs of word IDs (low, high, low, high, …) that are common enough, or that `inherited` lists. */
function choosePairs(
  corpus: Corpus,
  { distance, usesPerEdge, seed }: TextRecipe,
  inherited: readonly (readonly number[])[],
): number[] {
  const room = Math.min(corpus.words * distance, MOST_PAIRS);
  const uses = pairTable(room + inherited.length);
  for (const [a, b] of inherited) addToPair(uses, a, b, usesPerEdge);
  let different = 0;
  for (const index of shuffled(range(corpus.examples), seeded('pairs', seed))) {
    const { words } = corpus.exampleAt(index);
    if (different + words.length * distance > room) break;
    for (let left = 0; left < words.length; left++)
      for (let right = left + 1; right <= left + distance && right < words.length; right++)
        if (addToPair(uses, words[left], words[right], 1) === 1) different++;
  }
  const chosen: number[] = [];
  for (const [low, high, count] of pairsIn(uses)) if (count >= usesPerEdge) chosen.push(low, high);
  return chosen;
}

export function startNetwork(
  vocabulary: readonly string[],
  heads: readonly Head[],
  corpus: Corpus,
  recipe: TextRecipe,
  old?: Model,
): { network: Network; adam: Adam } {
  const { dimensions, distance, readout } = recipe;
  const ids = new Map(vocabulary.map((word, index) => [word, index + 1]));
  // Both vocabularies are sorted, so a pair's lower word stays its lower word.
  const renumbered = old ? [UNKNOWN, ...old.vocabulary.map((word) => ids.get(word) ?? -1)] : [];
  const oldPairs = (old ? [...pairsIn(old.network.pairs)] : [])
    .map(([low, high, row]) => [renumbered[low], renumbered[high], row])
    .filter(([low, high]) => low >= 0 && high >= 0);
  const pairList = choosePairs(corpus, recipe, oldPairs);
  const pairs = numberPairs(pairList);

  const [words, classes] = [vocabulary.length + 1, sum(heads, (head) => head.classes.length)];
  const tables = {
    embeddings: shared(words * dimensions),
    gates: shared(words),
    edges: shared(pairList.length + 2).fill(old ? old.network.tables.edges[0] : 1 / distance),
    heads: shared(classes * dimensions),
    biases: shared(classes),
  };
  const normal = randomNormal.source(seeded('embeddings', recipe.seed))(0, recipe.spread);
  for (let i = 0; i < tables.embeddings.length; i++) tables.embeddings[i] = normal();

  const paces = mapValues(tables, ({ length }, name) => shared(length / rowWidth(name, dimensions)).fill(1));
  if (old) {
    const copy = (name: keyof Tables, from: number, to: number, width: number): void => {
      tables[name].set(old.network.tables[name].subarray(from * width, (from + 1) * width), to * width);
      const rows = width / rowWidth(name, dimensions);
      paces[name].fill(recipe.inheritedPace, to * rows, (to + 1) * rows);
    };
    renumbered.forEach((id, oldId) => {
      if (id < 0) return;
      copy('embeddings', oldId, id, dimensions);
      copy('gates', oldId, id, 1);
    });
    for (const [low, high, row] of oldPairs) copy('edges', row, pairValue(pairs, low, high), 2);
    const [oldRows, newRows] = [headRows(old.heads), headRows(heads)];
    old.heads.forEach(({ name, classes: codes }, oldHead) => {
      const head = heads.findIndex((each) => each.name === name);
      if (head < 0) return;
      codes.forEach((code, index) => {
        const [from, to] = [oldRows[oldHead][index], newRows[head][heads[head].classes.indexOf(code)]];
        copy('heads', from, to, dimensions);
        copy('biases', from, to, 1);
      });
    });
  }
  if (recipe.embeddings === 'fixed') paces.embeddings.fill(0);
  const zeros = (): Tables => mapValues(tables, ({ length }) => shared(length));
  return {
    network: { dimensions, distance, readout, tables, pairs },
    adam: { mean: zeros(), square: zeros(), paces },
  };
}
