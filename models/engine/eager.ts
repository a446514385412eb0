// Runs a network op by op, behind the same interface as a traced program.
import { mapValues, type NdArray, type Shape } from './arrays.ts';
import { onBackend } from './backend.ts';
import { upload, withConstants } from './constants.ts';
import { same } from './layout.ts';
import type { Resident, Runner } from './runner.ts';
import * as tf from './tf.ts';
import type { Network } from './trace.ts';

interface Held extends Resident {
  readonly tensor: tf.Tensor;
}

function hold(value: tf.Tensor): Held {
  const tensor = tf.keep(tf.clone(value));
  return { tensor, dims: tensor.shape, dispose: () => tensor.dispose() };
}

export function runEagerly(
  backend: string,
  network: Network,
  inputShapes: Readonly<Record<string, Shape>>,
  keep: readonly string[],
): Runner {
  // The constants that the first run meets stay on the device for the later ones.
  const constants = new Map<NdArray, tf.Tensor>();
  let first = true;
  function remembered(array: NdArray): tf.Tensor {
    const tensor = constants.get(array) ?? upload(array);
    if (first) constants.set(array, tf.keep(tensor));
    return tensor;
  }
  const kept = new Set(keep);

  function run(inputs: Parameters<Runner['run']>[0]): Record<string, NdArray | Resident> {
    const tensors = mapValues(inputShapes, (shape, key) => {
      const input = inputs[key];
      const tensor = 'shape' in input ? upload(input) : (input as Held).tensor;
      if (!same(tensor.shape, shape))
        throw new Error(`${key} is [${String(tensor.shape)}], not [${String(shape)}].`);
      return tensor;
    });
    try {
      return mapValues(
        withConstants(remembered, () => network(tensors)),
        (tensor, key) =>
          kept.has(key) ? hold(tensor) : { shape: tensor.shape, data: Float32Array.from(tensor.dataSync()) },
      );
    } finally {
      first = false;
    }
  }
  return {
    run: (inputs) => Promise.resolve().then(() => onBackend(backend, () => run(inputs))),
    release() {
      tf.dispose([...constants.values()]);
      return Promise.resolve();
    },
  };
}
