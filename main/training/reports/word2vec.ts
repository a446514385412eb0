import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Model } from '../../../models/text/training/start.ts';
import { Refusal } from '../../refusal.ts';

/** Copies vectors from a word2vec or GloVe text file over the embeddings. Returns how many words it had. */
export async function loadWord2vec(
  path: string,
  { vocabulary, network: { dimensions, tables } }: Model,
): Promise<number> {
  const wanted = new Map(vocabulary.map((word, index) => [word, index + 1]));
  let number = 0;
  for await (const line of createInterface(createReadStream(path))) {
    number++;
    const [word = '', ...cells] = line.trim().split(/\s+/);
    const isCounts = number === 1 && cells.length === 1;
    if (!word || isCounts) continue;
    const vector = cells.map(Number);
    if (vector.length !== dimensions || !vector.every(Number.isFinite))
      throw new Refusal(
        `${path}: line ${number} is not a word and ${dimensions} numbers. For vectors of another length, use --set dimensions=N.`,
      );
    // These files list common spellings first, so the first of Tumor and tumor wins.
    const id = wanted.get(word.toLowerCase());
    if (id !== undefined) tables.embeddings.set(vector, id * dimensions);
    wanted.delete(word.toLowerCase());
  }
  if (wanted.size === vocabulary.length) throw new Refusal(`${path} has none of the corpus's words.`);
  return vocabulary.length - wanted.size;
}
