import { mapValues, type NdArray, type Shape } from './arrays.ts';
import { runEagerly } from './eager.ts';
import { runTraced, type Manner } from './onnx.ts';
import type { Resident } from './runner.ts';
import { loadTensorFlow, TENSORFLOW } from './tensorflow.ts';
import type { Network } from './trace.ts';

export { constant } from './constants.ts';
export type { Resident };

/** ONNX Runtime on the CPU or the GPU, or TensorFlow on whichever it finds. */
export type Device = 'cpu' | 'gpu' | typeof TENSORFLOW;

type Results<Output extends string, Kept extends string> = Record<Exclude<Output, Kept>, NdArray> &
  Record<Kept, Resident>;

export interface Program<Input extends string, Output extends string, Kept extends string = never> {
  run(inputs: Readonly<Record<Input, NdArray | Resident>>): Promise<Results<Output, Kept>>;
  release(): Promise<void>;
}

/** Readies `network` for inputs of these shapes on `device`. Outputs in `keep` stay there. */
export async function compile<Input extends string, Output extends string, Kept extends Output = never>(
  network: Network<Input, Output>,
  inputShapes: Readonly<Record<Input, Shape>>,
  device: Device,
  { keep = [], manner }: { readonly keep?: readonly Kept[]; readonly manner?: Manner } = {},
): Promise<Program<Input, Output, Kept>> {
  if (device === TENSORFLOW) loadTensorFlow();
  const runner =
    device === TENSORFLOW
      ? runEagerly(device, network, inputShapes, keep)
      : await runTraced(device, network, inputShapes, { keep, manner });
  return runner as Program<Input, Output, Kept>;
}

/** Runs `network` a single time. */
export async function runOnce<Input extends string, Output extends string>(
  network: Network<Input, Output>,
  inputs: Readonly<Record<Input, NdArray | Resident>>,
  device: Device,
): Promise<Record<Output, NdArray>> {
  const shapes = mapValues(inputs, (input) => ('shape' in input ? input.shape : input.dims));
  const program = await compile(network, shapes, device);
  try {
    return await program.run(inputs);
  } finally {
    await program.release();
  }
}
