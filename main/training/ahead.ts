import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Batch, Batcher } from '../../models/cxr/training/batch.ts';
import { trainTrunk } from '../../models/cxr/training/trunk.ts';
import { BATCH_THREAD } from '../locations.ts';

/** A GPU would wait for each batch, so a thread makes the next one meanwhile. On the CPU no core is free for that. */
export const trainAhead: typeof trainTrunk = async (start, examples, course, supervision) => {
  if (supervision.device === 'cpu') return trainTrunk(start, examples, course, supervision);
  const thread = new Worker(BATCH_THREAD);
  const batcher: Batcher = async (draw) => {
    thread.postMessage(draw);
    const [batch] = (await once(thread, 'message')) as [Batch];
    return batch;
  };
  try {
    return await trainTrunk(start, examples, course, { ...supervision, batcher });
  } finally {
    await thread.terminate();
  }
};
