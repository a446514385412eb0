// Calibration: what the channels into each convolution hold on sample inputs.
import { deviation, mean, sum } from 'd3-array';
import { mapValues, type Arrays, type Shape } from '../arrays.ts';
import { runTraced } from '../onnx.ts';
import type { Network, Rewrite } from '../trace.ts';
import type { Ranges } from './codes.ts';
import { convolutionsOf, workOf } from './convolutions.ts';

const REDUCTIONS = { low: 'ReduceMin', high: 'ReduceMax', mean: 'ReduceMean' };

/** A range ends this far above the mean of the inputs' peaks. Their maximum would follow one odd input. */
const DEVIATIONS = 4;

const beyond = (peaks: readonly number[]): number =>
  Math.max((mean(peaks) ?? 0) + DEVIATIONS * (deviation(peaks) ?? 0), 0);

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
  let channels = 0;
  const rewrite: Rewrite = (graph, results) => {
    const convolutions = convolutionsOf(graph, results);
    const total = sum(convolutions, workOf);
    shares = convolutions.map((_, index) => sum(convolutions.slice(0, index), workOf) / total);
    channels = sum(convolutions, ({ inputShape }) => inputShape[1]);
    return mapValues(REDUCTIONS, (opType) => {
      // Over pixels first, which lie side by side.
      const each = convolutions.map(({ input: name }) =>
        [[2, 3], [0]].reduce(
          (x, axes) => graph.node(opType, [x, graph.integers(axes)], { keepdims: 0 }),
          name,
        ),
      );
      return { name: graph.node('Concat', each, { axis: 0 }), shape: [channels] };
    });
  };
  const program = await runTraced('cpu', network, inputShapes, { rewrite });
  try {
    const seen: Arrays[] = [];
    for (const sample of samples) seen.push((await program.run(sample)) as Arrays);
    const each = (key: keyof Ranges, summarise: (values: number[]) => number): Float32Array =>
      new Float32Array(channels).map((_, channel) =>
        summarise(seen.map((sample) => sample[key].data[channel])),
      );
    const ranges = {
      low: each('low', (lows) => (lows.some((low) => low < 0) ? -beyond(lows.map((low) => -low)) : 0)),
      high: each('high', beyond),
      mean: each('mean', (means) => mean(means) ?? 0),
    };
    return { ranges, shares };
  } finally {
    await program.release();
  }
}
