// Readies a pack for 8 bits, from a sample of the images that it is meant for.
import { mean, range } from 'd3-array';
import { stack, zeros, type NdArray } from '../../engine/arrays.ts';
import { multipliesBytesExactly } from '../../engine/eight-bit/program.ts';
import { survey } from '../../engine/eight-bit/ranges.ts';
import { roundedWeights } from '../../engine/eight-bit/rounding.ts';
import { compile } from '../../engine/program.ts';
import type { Report } from '../../engine/progress.ts';
import { ARCHITECTURES, type Trunk } from '../architectures/table.ts';
import { imageShapes, trunkNetwork } from '../ensemble.ts';
import type { Preprocessing } from '../recipe.ts';
import { scaled, type Square } from '../standardise.ts';
import { compileEightBitPass, distance, testPattern, type EightBitPass } from './pass.ts';
import { closeEnough, type Scorer } from './gap.ts';
import { vector, type Cut } from './record.ts';

const MOST_IMAGES = 320;
/** With fewer, the ranges are too narrow to be of use and the errors too few to trust. */
const FEWEST_IMAGES = 64;
/** A try that is already too far off after so many images ends there. */
const FIRST_LOOK = 32;
/** The first layers are too sensitive for bytes. With over half of the work in float32, little is gained. */
const LEAST_FLOAT_SHARE = 0.1;
const MOST_FLOAT_SHARE = 0.55;
/** Each try leaves at least this much more of the work in float32. */
const SHARE_STEP = 0.05;
/** A spare cut, with this much more in float32, serves heads that fine-tuning has made more sensitive. */
const SPARE_STEP = 0.2;

const meanOfRows = ({ shape: [rows, width], data }: NdArray): NdArray =>
  vector(new Float32Array(width).map((_, i) => mean(range(rows), (row) => data[row * width + i]) ?? NaN));

const less = (a: NdArray, b: NdArray): NdArray => ({
  shape: a.shape,
  data: a.data.map((value, i) => value - b.data[i % b.data.length]),
});

/** An image, and its features in float32. */
interface Trial {
  readonly image: NdArray;
  readonly exact: NdArray;
}

type Errors = Pick<Cut, 'bias' | 'errors'>;

async function errorsOf(pass: EightBitPass, trials: readonly Trial[]): Promise<Errors | undefined> {
  const differences: NdArray[] = [];
  for (const { image, exact } of trials) {
    const { features, inRange } = await pass.run(image);
    if (inRange) differences.push(meanOfRows(less(features, exact)));
  }
  // An image that is out of range takes both passes, so with many of them nothing is gained.
  if (differences.length < 0.75 * trials.length) return undefined;
  const bias = meanOfRows(stack(differences));
  return { bias, errors: less(stack(differences), bias) };
}

/**
 * Finds the cut that leaves the least in float32 and whose errors are `small` enough, and a spare one. Half of the
 * images set the ranges, and the other half measure the errors. The trunk comes back with its filters rounded, or as
 * it was if no cut will do.
 */
export async function calibrateTrunk(
  { architecture, weights, eightBit: earlier }: Trunk,
  preprocessing: Preprocessing,
  squares: readonly Square[],
  small: (errors: NdArray) => boolean,
): Promise<Trunk> {
  const [network, shapes] = [
    trunkNetwork({ architecture, weights }, preprocessing),
    imageShapes(preprocessing),
  ];
  const half = (parity: number): NdArray[] =>
    squares
      .filter((_, index) => index % 2 === parity)
      .map((square) => ({ shape: shapes.image, data: scaled(square, preprocessing).data }));
  const { ranges, shares } = await survey(
    network,
    shapes,
    half(0).map((image) => ({ image })),
  );

  const first = shares.findIndex((share) => share >= LEAST_FLOAT_SHARE);
  const trunk = { architecture, weights: roundedWeights(weights, network, shapes, { ranges, kept: first }) };

  const all: Trial[] = [];
  const program = await compile(trunkNetwork(trunk, preprocessing), shapes, 'cpu');
  for (const image of [testPattern(preprocessing), ...half(1)])
    all.push({ image, exact: (await program.run({ image })).features });
  await program.release();
  const [pattern, ...trials] = all;

  async function tryCut(kept: number): Promise<Cut | undefined> {
    const pass = await compileEightBitPass(trunk, preprocessing, ranges, { kept, bias: zeros([1]) });
    try {
      let found = await errorsOf(pass, trials.slice(0, FIRST_LOOK));
      if (found && small(found.errors) && trials.length > FIRST_LOOK) found = await errorsOf(pass, trials);
      if (!found || !small(found.errors)) return undefined;
      const answer = less((await pass.run(pattern.image)).features, found.bias);
      return { kept, ...found, patternError: Math.fround(distance(answer, pattern.exact)) };
    } finally {
      await pass.release();
    }
  }

  const cuts: Cut[] = [];
  // A trunk that fine-tuning has changed is unlikely to do with fewer float32 layers than it had.
  let least = shares[earlier?.cuts[0].kept ?? first];
  for (const [kept, share] of shares.entries()) {
    if (share < least || share > MOST_FLOAT_SHARE || cuts.length === 2) continue;
    const cut = await tryCut(kept);
    if (cut) cuts.push(cut);
    least = share + (cut ? SPARE_STEP : SHARE_STEP);
  }
  return cuts.length > 0
    ? { ...trunk, eightBit: { ranges, pattern: pattern.exact, cuts } }
    : { architecture, weights };
}

/** The pack's trunks, each with 8 bits if its scores stay close enough to float32's. `squares` may be very many. */
export async function withEightBits(
  pack: Scorer & { readonly trunks: readonly Trunk[] },
  squares: readonly (() => Square)[],
  report: Report,
): Promise<Trunk[]> {
  const count = Math.min(squares.length, MOST_IMAGES);
  const sample = range(count).map((index) => squares[Math.floor((index * squares.length) / count)]());
  const possible = count >= FEWEST_IMAGES && (await multipliesBytesExactly());
  const trunks: Trunk[] = [];
  for (const [index, trunk] of pack.trunks.entries()) {
    const { architecture, weights } = trunk;
    const small = (errors: NdArray): boolean => closeEnough(pack)(index, errors);
    const { gainsByBytes, features } = ARCHITECTURES[architecture];
    // Some packs would be refused 8 bits however small the errors were.
    const worthTrying = possible && gainsByBytes && small(zeros([1, features]));
    const progress = { stage: 'Trying 8 bits', total: pack.trunks.length };
    if (worthTrying) report({ ...progress, done: index });
    trunks.push(
      worthTrying
        ? await calibrateTrunk(trunk, pack.manifest.preprocessing, sample, small)
        : { architecture, weights },
    );
    if (worthTrying) report({ ...progress, done: index + 1 });
  }
  return trunks;
}
