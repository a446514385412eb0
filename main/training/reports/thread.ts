// A training thread: takes the next step that nobody has, until the step that it is told to stop before.
import { parentPort, workerData } from 'node:worker_threads';
import { stepper, type Training } from '../../../models/text/training/steps.ts';
import { exampleIn, type Spool } from './spool.ts';

export interface ThreadData {
  readonly training: Training;
  readonly spool: Spool;
  /** One shared number. */
  readonly nextStep: Int32Array;
}

const { training, spool, nextStep } = workerData as ThreadData;
const take = stepper(training, (index) => exampleIn(spool, index));

parentPort?.on('message', (stop: number) => {
  let loss = 0;
  for (let step = Atomics.add(nextStep, 0, 1); step < stop; step = Atomics.add(nextStep, 0, 1))
    loss += take(step);
  parentPort?.postMessage(loss);
});
