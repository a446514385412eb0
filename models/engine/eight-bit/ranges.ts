// Calibration: what the channels into each convolution hold on sample inputs.
import { deviation, mean, sum } from 'd3-array';
import { mapValues, type Arrays, type Shape } from '../arrays.ts';
import { runTraced } from '../onnx.ts';
import type { Network, Rewrite } from '../trace.ts';
import type { Ranges } from './codes.ts';
import { convolutionsOf, workOf } from './convolutions.ts';

const REDUCTIONS = { low: 'ReduceMin', high: 'ReduceMax', mean: 'ReduceMean' };

/**
 * A range ends so many deviations above the mean of the inputs' peaks: their maximum would follow one odd input. The
 * wide, late layers have channels that only a strong finding excites, and their rounding matters least.
 */
const deviationsFor = (channels: number): number => (channels < 256 ? 5 : 12);

const beyond = (peaks: readonly number[], deviations: number): number =>
  Math.max((mean(peaks) ?? 0) + deviations * (deviation(peaks) ?? 0), 0);

interface Survey {
  readonly ranges: Ranges;
  /** For each convolution, the share of the multiplications that come before it. */
  readonly shares: readonly number[];
}

export async function survey(
  network: Network,
  inputShapes: Readonly<Record<string, Shape>>,
  samples: Iterable<Arrays>,
): Promise<Survey> {
  let shares: number[] = [];
  let reaches: number[] = [];
  const rewrite: Rewrite = (graph, results) => {
    const convolutions = convolutionsOf(graph, results);
    const total = sum(convolutions, workOf);
    shares = convolutions.map((_, index) => sum(convolutions.slice(0, index), workOf) / total);
    reaches = convolutions.flatMap(({ inputShape: [, channels] }) =>
      Array<number>(channels).fill(deviationsFor(channels)),
    );
    return mapValues(REDUCTIONS, (opType) => {
      // Over pixels first, which lie side by side.
      const each = convolutions.map(({ input: name }) =>
        [[2, 3], [0]].reduce(
          (x, axes) => graph.node(opType, [x, graph.integers(axes)], { keepdims: 0 }),
          name,
        ),
      );
      return { name: graph.node('Concat', each, { axis: 0 }), shape: [reaches.length] };
    });
  };
  const program = await runTraced('cpu', network, inputShapes, { rewrite });
  try {
    const seen: Arrays[] = [];
    for (const sample of samples) seen.push((await program.run(sample)) as Arrays);
    const each = (key: keyof Ranges, summarise: (values: number[], reach: number) => number): Float32Array =>
      Float32Array.from(reaches, (reach, channel) =>
        summarise(
          seen.map((sample) => sample[key].data[channel]),
          reach,
        ),
      );
    const ranges = {
      low: each('low', (lows, reach) =>
        lows.some((low) => low < 0)
          ? -beyond(
              lows.map((low) => -low),
              reach,
            )
          : 0,
      ),
      high: each('high', beyond),
      mean: each('mean', (means) => mean(means) ?? 0),
    };
    return { ranges, shares };
  } finally {
    await program.release();
  }
}
