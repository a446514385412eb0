import { readdirSync } from 'node:fs';
import type { Device } from './program.ts';
import { gapBetween, runTrial, TOLERANCE, type Trial } from './self-check.ts';
import { loadTensorFlow, TENSORFLOW } from './tensorflow.ts';

export type DeviceRequest = Device | 'auto' | 'prefer-gpu';

export interface DeviceChoice {
  readonly device: Device;
  readonly reason: string;
  /** It is the CPU only because a GPU that was wanted cannot be used. */
  readonly fellBack?: true;
}

const NO_GPU = 'no GPU was found';

/** Linux reaches a GPU through one of these: DRM, NVIDIA's own drivers, WSL's, Mali's and Adreno's. */
const GPU_NODE = /^(dri|nvidia|nvgpu|nvhost|dxg|mali|kgsl)/;

/** To ask Vulkan is to load every driver that is installed, which takes a tenth of a second and 100 MB. */
const mayHaveGpu = (): boolean =>
  process.platform !== 'linux' || readdirSync('/dev').some((name) => GPU_NODE.test(name));

/**
 * `auto` takes a GPU that agrees with the CPU and beats it, and `prefer-gpu` one that agrees. `gpu` throws unless
 * there is one that agrees.
 */
export async function chooseDevice(
  request: DeviceRequest,
  trial: (device: Device) => Promise<Trial> = runTrial,
  worthTrying = mayHaveGpu,
): Promise<DeviceChoice> {
  if (request === 'cpu') return { device: 'cpu', reason: 'it was asked for' };
  if (request === TENSORFLOW)
    return {
      device: request,
      reason: `it was asked for, and runs on the ${loadTensorFlow().onGpu ? 'GPU' : 'CPU'}`,
    };
  const without = (reason: string): DeviceChoice => {
    if (request === 'gpu') throw new Error(`Cannot use the GPU: ${reason}.`);
    return {
      device: 'cpu',
      reason,
      ...((request === 'prefer-gpu' || reason !== NO_GPU) && { fellBack: true }),
    };
  };

  if (request === 'auto' && !worthTrying()) return without(NO_GPU);
  let gpu: Trial;
  try {
    gpu = await trial('gpu');
  } catch (error) {
    const absent = /adapter|backend not found/i.test(String(error));
    return without(absent ? NO_GPU : `the GPU failed its self-check (${String(error)})`);
  }
  const cpu = await trial('cpu');
  const gap = gapBetween(cpu.values, gpu.values);
  if (!(gap <= TOLERANCE))
    return without(`the GPU's self-check differs from the CPU's by ${gap.toPrecision(2)}`);

  const times = `${gpu.milliseconds.toFixed(1)} ms against ${cpu.milliseconds.toFixed(1)} ms on the CPU`;
  if (request === 'auto' && gpu.milliseconds > cpu.milliseconds)
    return { device: 'cpu', reason: `the GPU is slower (${times})` };
  return {
    device: 'gpu',
    reason: `its self-check agrees with the CPU within ${gap.toExponential(0)} (${times})`,
  };
}
