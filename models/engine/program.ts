import type { InferenceSession, Tensor as OnnxTensor } from 'onnxruntime-node';
import { mapValues, type NdArray, type Shape } from './arrays.ts';
import * as tf from './tf.ts';
import { inputName, outputName, trace, type Network } from './trace.ts';

export type Device = 'cpu' | 'gpu';

/** A result left where it was computed, to be fed to a later run. Its holder disposes of it. */
export type Resident = OnnxTensor;

type Results<Output extends string, Kept extends string> = Record<Exclude<Output, Kept>, NdArray> &
  Record<Kept, Resident>;

export interface Program<Input extends string, Output extends string, Kept extends string = never> {
  run(inputs: Readonly<Record<Input, NdArray | Resident>>): Promise<Results<Output, Kept>>;
  release(): Promise<void>;
}

/** A weight or a table that a network closes over. */
export const constant = ({ shape, data }: NdArray): tf.Tensor => tf.tensor(data, [...shape]);

async function loadRuntime(): Promise<typeof import('onnxruntime-node')> {
  // ONNX Runtime reports to Microsoft unless this is set before it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const runtime = await import('onnxruntime-node');
  // Failures arrive as exceptions; its log would only repeat them.
  runtime.env.logLevel = 'fatal';
  return runtime;
}

/** Traces `network` for inputs of these shapes, and loads it on `device`. Outputs in `keep` stay there. */
export async function compile<Input extends string, Output extends string, Kept extends Output = never>(
  network: Network<Input, Output>,
  inputShapes: Readonly<Record<Input, Shape>>,
  device: Device,
  keep: readonly Kept[] = [],
): Promise<Program<Input, Output, Kept>> {
  const runtime = await loadRuntime();
  const options: InferenceSession.SessionOptions = {
    logSeverityLevel: 4,
    // Its threads would otherwise spin on after a run, on the cores that are decoding the next image.
    extra: { session: { force_spinning_stop: '1' } },
  };
  if (device === 'gpu') {
    // Shapes never change, so every buffer is worth keeping: the default frees the large ones after each run.
    const provider = { name: 'webgpu', storageBufferCacheMode: 'simple' };
    options.executionProviders = [provider];
    if (keep.length > 0)
      options.preferredOutputLocation = Object.fromEntries(
        keep.map((key) => [outputName(key), 'gpu-buffer']),
      );
  }
  const { session, shapes } = await trace(network, inputShapes).then(async ({ model, shapes }) => ({
    session: await runtime.InferenceSession.create(model, options),
    shapes,
  }));
  const kept = new Set<string>(keep);

  return {
    async run(inputs) {
      const feeds: Record<string, OnnxTensor> = {};
      for (const key of Object.keys(inputShapes) as Input[]) {
        const input: NdArray | Resident = inputs[key];
        feeds[inputName(key)] = 'shape' in input ? new runtime.Tensor(input.data, input.shape) : input;
      }
      const outputs = await session.run(feeds);
      return mapValues(shapes, (shape, key): unknown => {
        const output = outputs[outputName(key)];
        return kept.has(key) ? output : { shape, data: output.data };
      }) as Results<Output, Kept>;
    },
    release: () => session.release(),
  };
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
