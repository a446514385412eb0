import type { InferenceSession, Tensor as OnnxTensor } from 'onnxruntime-node';
import { mapValues, type Shape } from './arrays.ts';
import type { Runner } from './runner.ts';
import { relu } from './tf.ts';
import { inputName, outputName, trace, type Network, type Rewrite } from './trace.ts';

let threads: number | undefined;

/** Programs that this process compiles from now on use this many threads. Without a count, one for each core. */
export function useThreads(count?: number): void {
  threads = count;
}

async function loadRuntime(): Promise<typeof import('onnxruntime-node')> {
  // ONNX Runtime reports to Microsoft unless this is set before it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const runtime = await import('onnxruntime-node');
  // Failures arrive as exceptions; its log would only repeat them.
  runtime.env.logLevel = 'fatal';
  return runtime;
}

/** Gives ONNX Runtime's version. Its Node binding lists the hardware only in its log, on standard error, as it starts. */
export async function logHardware(): Promise<string> {
  const runtime = await loadRuntime();
  runtime.env.logLevel = 'info';
  await runtime.InferenceSession.create(trace(({ x }) => ({ y: relu(x) }), { x: [1] }).model);
  return runtime.env.versions.common;
}

/**
 * A `tiny` program gets one thread. A `rare` one runs as it was traced, at half the speed, so that it loads at once
 * and its weights stay in float16.
 */
export type Manner = 'tiny' | 'rare';

interface Tracing {
  /** Outputs that stay on the device. */
  readonly keep?: readonly string[];
  readonly manner?: Manner;
  readonly rewrite?: Rewrite;
}

/** Traces `network` for inputs of these shapes, and loads it on `device`. */
export async function runTraced(
  device: 'cpu' | 'gpu',
  network: Network,
  inputShapes: Readonly<Record<string, Shape>>,
  { keep = [], manner, rewrite }: Tracing,
): Promise<Runner> {
  const runtime = await loadRuntime();
  const options: InferenceSession.SessionOptions = {
    logSeverityLevel: 4,
    intraOpNumThreads: manner === 'tiny' ? 1 : (threads ?? 0),
    graphOptimizationLevel: manner === 'rare' ? 'disabled' : 'all',
    // A planned block would come on top of the memory that the first run took, which is never given back.
    enableMemPattern: false,
    // Its threads would otherwise spin on after a run, on the cores that are decoding the next image.
    extra: { session: { force_spinning_stop: '1' } },
  };
  if (device === 'gpu') {
    // It takes the system's high-performance adapter: the Node binding refuses the provider's `adapterIndex` and
    // `powerPreference`, and reads `extra` only after it has made the provider.
    // Shapes never change, so every buffer is worth keeping: the default frees the large ones after each run.
    const provider = { name: 'webgpu', storageBufferCacheMode: 'simple' };
    options.executionProviders = [provider];
    if (keep.length > 0)
      options.preferredOutputLocation = Object.fromEntries(
        keep.map((key) => [outputName(key), 'gpu-buffer']),
      );
  }
  // Inside a function of its own, so that the model's bytes are not held for as long as the program is.
  const { session, shapes } = await (async ({ model, externalData, shapes }) => ({
    session: await runtime.InferenceSession.create(model, { ...options, externalData }),
    shapes,
  }))(trace(network, inputShapes, { rewrite, hasBlocks: device === 'cpu' && process.arch === 'x64' }));
  const kept = new Set(keep);

  return {
    async run(inputs) {
      const feeds: Record<string, OnnxTensor> = {};
      for (const key of Object.keys(inputShapes)) {
        const input = inputs[key];
        feeds[inputName(key)] =
          'shape' in input ? new runtime.Tensor(input.data, input.shape) : (input as OnnxTensor);
      }
      const outputs = await session.run(feeds);
      return mapValues(shapes, (shape, key) => {
        const output = outputs[outputName(key)];
        return kept.has(key) ? output : { shape, data: output.data as Float32Array };
      });
    },
    release: () => session.release(),
  };
}
