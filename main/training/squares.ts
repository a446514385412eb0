// Training images, decoded once into one file, so that an epoch decodes nothing and memory holds one batch.
import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../../models/cxr/recipe.ts';
import type { Square } from '../../models/cxr/standardise.ts';
import { sha256 } from '../../models/packs/folder.ts';
import { refused } from '../refusal.ts';
import { readInput } from '../screening/files.ts';
import { openImage, toSquare } from '../screening/picture.ts';
import type { LabelledImage } from './labels.ts';
import type { Problem } from './table.ts';

const AT_ONCE = 4;

export interface Decoded extends LabelledImage {
  /** Of the file's bytes. */
  readonly digest: string;
  pixels(): Square;
}

/** Cases whose image cannot be read become problems. The rest keep their order. */
export async function decodeCases(
  cases: readonly LabelledImage[],
  { images, cache, size }: { images: string; cache: string; size: number },
  report: Report,
): Promise<{ decoded: Decoded[]; problems: Problem[]; close(): void }> {
  const descriptor = openSync(cache, 'w+', 0o600);
  const length = size * size;
  const decoded: Decoded[] = [];
  const problems: Problem[] = [];

  async function decode(item: LabelledImage, index: number): Promise<Decoded | Problem> {
    const file = join(images, item.image);
    try {
      const bytes = await readInput(file);
      writeSync(descriptor, await toSquare(await openImage(bytes).decode(), size), 0, length, index * length);
      const pixels = (): Square => {
        const square = new Uint8Array(length);
        readSync(descriptor, square, 0, length, index * length);
        return square;
      };
      return { ...item, digest: sha256(bytes), pixels };
    } catch (error) {
      return { file, reason: refused(error).reason };
    }
  }

  for (let start = 0; start < cases.length; start += AT_ONCE) {
    const some = cases.slice(start, start + AT_ONCE);
    for (const result of await Promise.all(some.map((item, offset) => decode(item, start + offset)))) {
      if ('reason' in result) problems.push(result);
      else decoded.push(result);
    }
    report({ stage: 'Reading the images', done: start + some.length, total: cases.length });
  }
  return {
    decoded,
    problems,
    close() {
      closeSync(descriptor);
    },
  };
}
