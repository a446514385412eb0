// Each engine on each device: whether it starts, whether its arithmetic is right, and how fast it screens.
import { availableParallelism, cpus } from 'node:os';
import { text } from 'node:stream/consumers';
import { median } from 'd3-array';
import { LARGEST_GAP } from '../../models/cxr/precision.ts';
import type { Device } from '../../models/engine/program.ts';
import { logit } from '../../models/metrics/calibration.ts';
import { SAMPLE_IMAGE } from '../locations.ts';
import { messageOf } from '../refusal.ts';
import type { Child } from '../worker/child.ts';
import { hardwareIn } from './cards.ts';
import { DEADLINE, failed, inWorker, ok, warning, type Check, type Installation } from './check.ts';

/** The known answer is met to about 1e-6, and to 1e-3 by cards that multiply in a shorter format. */
const MOST_ERROR = 2e-3;
/** In probability, from the CPU's scores. */
const MOST_DIFFERENCE = 0.005;
/** For all that one device is asked to do. It is what a single job has in earnest. */
const DEVICE_SECONDS = 60;
const TIMING = { runs: 10, milliseconds: 2000 };

const ADVICE: Readonly<Record<Device, string>> = {
  cpu: 'Do not rely on Hilum on this computer until this passes. Install it again, then have the memory tested.',
  gpu: "Install the card maker's current driver, with Vulkan on Linux. Until then, set the devices to cpu.",
  tensorflow:
    'Install @tensorflow/tfjs-node-gpu again with the CUDA libraries that it names, or do without --engine.',
};

export interface Measured {
  /** From the known answer. */
  readonly error: number;
  /** Or why the live pack could not screen the sample image. */
  readonly screening: { readonly milliseconds: number; readonly probabilities: readonly number[] } | string;
}

async function timeScreening(worker: Child, left: () => number): Promise<Measured['screening']> {
  const first = await worker.ask('screen', SAMPLE_IMAGE, left());
  if (first.status !== 'screened') return first.reason;
  const times = [];
  for (
    const end = performance.now() + TIMING.milliseconds;
    times.length < TIMING.runs && performance.now() < end;
  ) {
    const start = performance.now();
    await worker.ask('screen', SAMPLE_IMAGE, left());
    times.push(performance.now() - start);
  }
  return { milliseconds: median(times) ?? NaN, probabilities: [...first.scores.probabilities] };
}

/** Gives the reason if the device cannot run the self-check at all. */
function measure(
  device: Device,
  { screeningPack }: Installation,
  signal?: AbortSignal,
): Promise<Measured | string> {
  const start = performance.now();
  const left = (): number =>
    1000 * Math.max(1, Math.round(DEVICE_SECONDS - (performance.now() - start) / 1000));
  return inWorker(
    async (worker) => ({
      error: await worker.ask('selfCheck', device, left()),
      screening: await worker
        .ask('load', { ...screeningPack, device, precision: 'float32' }, left())
        .then(() => timeScreening(worker, left))
        .catch(messageOf),
    }),
    signal,
  ).catch(messageOf);
}

export function judge(
  subject: string,
  device: Device,
  measured: Measured | string,
  cpu: Measured | string,
): Check {
  if (typeof measured === 'string') return failed(subject, `It did not run: ${measured}`, ADVICE[device]);
  const { error, screening } = measured;
  if (!(error <= MOST_ERROR))
    return failed(subject, `Its self-check is off by ${error.toPrecision(2)}.`, ADVICE[device]);
  const right = `Its self-check is right within ${Math.max(error, 1e-7).toExponential(0)}`;
  const reference = typeof cpu === 'string' ? cpu : cpu.screening;
  if (typeof screening === 'string')
    return failed(
      subject,
      `${right}, but it did not screen the sample image: ${screening}`,
      typeof reference === 'string'
        ? `Mend any pack that failed its check. If none did: ${ADVICE.cpu}`
        : ADVICE[device],
    );
  const wanted = typeof reference === 'string' ? screening.probabilities : reference.probabilities;
  const difference = Math.max(...screening.probabilities.map((value, i) => Math.abs(value - wanted[i])));
  const slower = typeof reference !== 'string' && screening.milliseconds > reference.milliseconds;
  const speed = `${screening.milliseconds.toFixed(0)} ms${slower ? ', which is slower than the CPU' : ''}`;
  return difference <= MOST_DIFFERENCE
    ? ok(subject, `${right}. It screens the sample image in ${speed}.`)
    : failed(subject, `Its scores differ from the CPU's by ${difference.toPrecision(2)}.`, ADVICE[device]);
}

/** The other checks are in float32. This one screens on the CPU as the settings ask. */
async function checkPrecision(
  { screeningPack, settings }: Installation,
  cpu: Measured | string,
  signal?: AbortSignal,
): Promise<Check[]> {
  // Otherwise the CPU's own check has failed, and says why.
  if (typeof cpu === 'string' || typeof cpu.screening === 'string') return [];
  const { probabilities } = cpu.screening;
  const subject = 'Precision';
  const advice = 'Set devices.precision to float32.';
  const check = inWorker(async (worker) => {
    const model = { ...screeningPack, device: 'cpu', precision: settings.devices.precision } as const;
    const { precision, reason } = (await worker.ask('load', model, DEADLINE)).precision;
    if (precision === 'float32') return ok(subject, `The CPU screens in float32: ${reason}.`);
    const screening = await timeScreening(worker, () => DEADLINE);
    if (typeof screening === 'string') throw new Error(screening);
    const gap = Math.max(
      ...screening.probabilities.map((value, i) => Math.abs(logit(value) - logit(probabilities[i]))),
    );
    const found = `The sample image takes ${screening.milliseconds.toFixed(0)} ms, and its scores are within ${gap.toFixed(3)} of float32's in logit.`;
    return gap <= LARGEST_GAP
      ? ok(subject, `The CPU screens in 8 bits: ${reason}. ${found}`)
      : failed(subject, `8 bits are too far from float32. ${found}`, advice);
  }, signal);
  return [
    await check.catch((error: unknown) => failed(subject, `It did not run: ${messageOf(error)}`, advice)),
  ];
}

/** Having no GPU is a fault only where the settings ask for one. */
export function withoutGpu(cards: number, { devices }: Installation['settings']): Check {
  if (Object.values(devices).includes('gpu'))
    return failed('GPU', 'The settings ask for the GPU, and WebGPU finds none that it can use.', ADVICE.gpu);
  return cards > 0
    ? warning('GPU', 'There is a card, but WebGPU cannot use it, so Hilum runs on the CPU.', ADVICE.gpu)
    : ok('GPU', 'None was found, so Hilum runs on the CPU.');
}

export async function checkEngines(installation: Installation, signal?: AbortSignal): Promise<Check[]> {
  let log = Promise.resolve('');
  const runtime = await inWorker(
    (worker) => worker.ask('discover', null, DEADLINE),
    signal,
    (lines) => void (log = text(lines)),
  ).then(
    (version) =>
      ok(
        'ONNX Runtime',
        `Version ${version}, on ${cpus().at(0)?.model.trim() ?? process.arch} with ${availableParallelism()} threads.`,
      ),
    (error: unknown) =>
      failed(
        'ONNX Runtime',
        `It does not load: ${messageOf(error)}`,
        'Install Hilum again. On Windows it also needs the Visual C++ runtime.',
      ),
  );
  if (runtime.status === 'failed') return [runtime];
  const cards = hardwareIn(await log).filter(({ kind }) => kind === 'GPU');

  // One after another, or each would slow the other's timing.
  const cpu = await measure('cpu', installation, signal);
  const precision = await checkPrecision(installation, cpu, signal);
  const gpu = await measure('gpu', installation, signal);
  const tensorflow = await measure('tensorflow', installation, signal);
  const lacks = (measured: Measured | string, sign: RegExp): boolean =>
    typeof measured === 'string' && sign.test(measured);
  return [
    runtime,
    ...cards.map(({ name }, index) => ok(`Card ${index + 1}`, name)),
    judge('CPU', 'cpu', cpu, cpu),
    ...precision,
    lacks(gpu, /adapter|backend not found/i)
      ? withoutGpu(cards.length, installation.settings)
      : judge('GPU', 'gpu', gpu, cpu),
    lacks(tensorflow, /which is not installed/)
      ? ok('TensorFlow', 'This optional engine is not installed.')
      : judge('TensorFlow', 'tensorflow', tensorflow, cpu),
  ];
}
