// Runs a network in 8 bits on the CPU.
import { generate, type Arrays, type Shape } from '../arrays.ts';
import { constant } from '../constants.ts';
import { runTraced } from '../onnx.ts';
import * as tf from '../tf.ts';
import type { Network } from '../trace.ts';
import { LARGEST_BYTE, type Ranges } from './codes.ts';
import { inEightBits } from './rewrite.ts';

export interface EightBitPlan {
  readonly ranges: Ranges;
  /** How many of the first convolutions stay in float32. */
  readonly kept: number;
}

interface EightBitProgram {
  /** `clipped` is the share of channels that reached the top of their range. */
  run(inputs: Arrays): Promise<{ outputs: Arrays; clipped: number }>;
  release(): Promise<void>;
}

export async function compileEightBit(
  network: Network,
  inputShapes: Readonly<Record<string, Shape>>,
  { ranges, kept }: EightBitPlan,
): Promise<EightBitProgram> {
  const runner = await runTraced('cpu', network, inputShapes, {
    rewrite: (graph, results) => inEightBits(graph, results, ranges, kept),
  });
  return {
    async run(inputs) {
      const { peaks, ...outputs } = (await runner.run(inputs)) as Arrays;
      return {
        outputs,
        clipped: peaks.data.filter((peak) => peak === LARGEST_BYTE).length / peaks.data.length,
      };
    },
    release: () => runner.release(),
  };
}

/**
 * Without VNNI, an x86 CPU adds products of bytes in pairs in 16 bits (VPMADDUBSW), and large ones overflow. This takes
 * the mean of ones with the largest bytes and weights there are, which such a CPU gets wrong by a third or more.
 */
export async function multipliesBytesExactly(): Promise<boolean> {
  const channels = 64;
  const filter = generate([channels, channels, 3, 3], () => 1 / (9 * channels));
  const image = generate([1, 4, 4, channels], () => 1);
  const [low, high] = [0, 1].map((value) => new Float32Array(channels).fill(value));
  const program = await compileEightBit(
    ({ x }) => ({
      y: tf.conv2d(x as tf.Tensor4D, tf.transpose(constant(filter) as tf.Tensor4D, [2, 3, 1, 0]), 1, 'valid'),
    }),
    { x: image.shape },
    { ranges: { low, high, mean: high }, kept: 0 },
  );
  const { outputs } = await program.run({ x: image }).finally(() => program.release());
  return outputs.y.data.every((value) => Math.abs(value - 1) < 0.02);
}
