// One trunk's pass in 8 bits, and the checks that it must pass on each machine and on each image.
import type { NdArray } from '../../engine/arrays.ts';
import type { Ranges } from '../../engine/eight-bit/codes.ts';
import { compileEightBit, multipliesBytesExactly } from '../../engine/eight-bit/program.ts';
import type { Trunk } from '../architectures/table.ts';
import { imageShapes, trunkNetwork, type TrunkPass } from '../ensemble.ts';
import type { Preprocessing } from '../recipe.ts';
import { scaled } from '../standardise.ts';
import type { Cut, EightBitRecord } from './record.ts';

/** An image that takes a larger share of the channels to the top of their range is unlike those of calibration. */
const MOST_CLIPPED = 0.003;

/** Another CPU rounds the float32 layers otherwise, and so draws other noise of the same size. */
const PATTERN_TOLERANCE = 3;

export interface EightBitPass {
  /** Takes [1, size, size, 1]. */
  run(image: NdArray): Promise<TrunkPass & { readonly inRange: boolean }>;
  release(): Promise<void>;
}

export async function compileEightBitPass(
  trunk: Trunk,
  preprocessing: Preprocessing,
  ranges: Ranges,
  { kept, bias }: Pick<Cut, 'kept' | 'bias'>,
): Promise<EightBitPass> {
  const program = await compileEightBit(trunkNetwork(trunk, preprocessing), imageShapes(preprocessing), {
    ranges,
    kept,
  });
  const excess = bias.data;
  return {
    async run(image) {
      const { outputs, clipped } = await program.run({ image });
      const { features, cells } = outputs;
      const data = features.data.map((value, i) => value - excess[i % excess.length]);
      return { features: { ...features, data }, cells, inRange: clipped <= MOST_CLIPPED };
    },
    release: () => program.release(),
  };
}

/** Broad and narrow waves, about as strong as a chest's lungs and ribs. Packs hold their answer to it. */
export function testPattern(preprocessing: Preprocessing): NdArray {
  const { size } = preprocessing;
  const square = new Uint8Array(size * size).map((_, i) => {
    const [x, y] = [(i % size) / size, Math.floor(i / size) / size];
    return 128 + 70 * Math.cos(12 * x) * Math.sin(3 * y) + 12 * Math.sin(70 * y + 40 * (x - 0.5) ** 2);
  });
  return { shape: [1, size, size, 1], data: scaled(square, preprocessing).data };
}

export const distance = ({ data: a }: NdArray, { data: b }: NdArray): number =>
  Math.sqrt(a.reduce((total, value, i) => total + (value - b[i]) ** 2, 0));

/** Gives the reason instead on a machine whose bytes go wrong, and for a record that was made for other weights. */
export async function checkedPass(
  trunk: Trunk,
  preprocessing: Preprocessing,
  { ranges, pattern }: EightBitRecord,
  cut: Cut,
): Promise<EightBitPass | string> {
  if (!(await multipliesBytesExactly())) return 'this CPU does not multiply bytes exactly';
  const pass = await compileEightBitPass(trunk, preprocessing, ranges, cut);
  const { features } = await pass.run(testPattern(preprocessing));
  if (distance(features, pattern) <= PATTERN_TOLERANCE * cut.patternError) return pass;
  await pass.release();
  return "8 bits do not give the pack's answer to its test pattern";
}
