import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { BATCH_THREAD } from '../../../main/locations.ts';
import { Preprocessing } from '../../../models/cxr/recipe.ts';
import { makeBatch } from '../../../models/cxr/training/batch.ts';

test('a batch made ahead on a thread is the one that the step would have made', async () => {
  const example = (shade) => ({
    patient: String(shade),
    labels: [1, NaN],
    boxes: [{ finding: 0, x: 0.3, y: 0.3, width: 0.3, height: 0.3 }],
    square: Uint8Array.from({ length: 96 * 96 }, (_, i) => (i * shade) % 251),
  });
  const preprocessing = Preprocessing.parse({ size: 96 });
  const draw = { seed: 1, step: 7, examples: [3, 5].map(example), augmentation: 'varied', preprocessing };
  const thread = new Worker(BATCH_THREAD);
  thread.postMessage(draw);
  const [batch] = await once(thread, 'message');
  await thread.terminate();
  expect(batch).toEqual(makeBatch(draw));
  expect(batch.images).not.toEqual(makeBatch({ ...draw, step: 8 }).images);
});
