// Makes each batch that it is asked for.
import { parentPort } from 'node:worker_threads';
import { makeBatch, type Draw } from '../../models/cxr/training/batch.ts';

parentPort?.on('message', (draw: Draw) => {
  const batch = makeBatch(draw);
  parentPort?.postMessage(batch, [batch.images.data.buffer as ArrayBuffer]);
});
