// Fits a pack to a site's scanner from a few of its images, without a label. A tone curve makes up for what is done
// to the grey levels, and new statistics in the batch norms for a change in sharpness or grain.
import { cumsum, mean, range } from 'd3-array';
import { mapValues, stack, type Arrays } from '../../engine/arrays.ts';
import { compile, constant, type Device } from '../../engine/program.ts';
import type { Report } from '../../engine/progress.ts';
import { batches } from '../../engine/random.ts';
import type * as tf from '../../engine/tf.ts';
import { aucOf, bootstrap, differenceOf, meanOf, type Estimate, type Statistic } from '../../metrics/auc.ts';
import { correlation } from '../../metrics/correlation.ts';
import type { Pack } from '../../packs/pack.ts';
import { ARCHITECTURES, forStem, type Trunk } from '../architectures/table.ts';
import { labelsOf } from '../cases.ts';
import { ENOUGH_POSITIVES } from '../evaluation.ts';
import { layers, MOMENTUM } from '../layers.ts';
import type { Preprocessing } from '../recipe.ts';
import { scaled, type Square } from '../standardise.ts';
import { ENOUGH_FOR_MEAN, patientsWith } from './comparison.ts';
import type { ScoredCase } from './site-cases.ts';

const [BATCH, BATCHES] = [16, 4];

/** The site's part in the new statistics (Schneider et al., 2020). On validation patients, all of it did worse. */
const SITE_SHARE = 0.7;

/** The grey level below which lie 0, 1/32, 2/32… of the pixels of 600 of NIH's radiographs. */
export const USUAL_LEVELS = [
  0, 5, 16, 32, 48, 61, 73, 83, 93, 102, 111, 119, 126, 133, 140, 146, 152, 158, 163, 169, 175, 180, 186, 191,
  197, 202, 207, 212, 218, 223, 229, 236, 255,
];

/** The images that a match looks at. */
export const sampleOf = <Image>(images: readonly Image[]): Image[] =>
  batches(range(images.length), BATCH * BATCHES, 'scanner')(0).map((index) => images[index]);

/** Histogram matching: for each grey level, the usual level of the same rank. One curve serves every image. */
export function tonesOf(squares: readonly Square[]): number[] {
  const counts = new Float64Array(256);
  for (const square of squares) for (const grey of square) counts[grey]++;
  const upTo = cumsum(counts);
  return Array.from(counts, (count, grey) => {
    const place = ((upTo[grey] - count / 2) / upTo[255]) * (USUAL_LEVELS.length - 1);
    const below = Math.min(Math.floor(place), USUAL_LEVELS.length - 2);
    const level = USUAL_LEVELS[below] + (place - below) * (USUAL_LEVELS[below + 1] - USUAL_LEVELS[below]);
    return Number(level.toFixed(1));
  });
}

async function withStatistics(
  { architecture, weights }: Trunk,
  squares: readonly Square[],
  preprocessing: Preprocessing,
  device: Device,
): Promise<Trunk> {
  const program = await compile(
    ({ images }) => {
      const [own, tensors] = [ARCHITECTURES[architecture], mapValues(weights, constant)];
      const net = layers(tensors, () => true);
      own.network(net, forStem(own, tensors, images as tf.Tensor4D));
      return net.statistics;
    },
    { images: [BATCH, preprocessing.size, preprocessing.size, 1] },
    device,
  );
  const passes: Arrays[] = [];
  for (const from of range(0, squares.length, BATCH)) {
    const images = stack(squares.slice(from, from + BATCH).map((square) => scaled(square, preprocessing)));
    passes.push(await program.run({ images }));
  }
  await program.release();
  // Each pass has moved the pack's statistics towards its batch's, by the momentum.
  const statistics = mapValues(passes[0], (_, name) => ({
    shape: weights[name].shape,
    data: weights[name].data.map(
      (old, i) => old + (SITE_SHARE / MOMENTUM) * (mean(passes, (pass) => pass[name].data[i] - old) ?? NaN),
    ),
  }));
  return { architecture, weights: { ...weights, ...statistics } };
}

/** `squares` are those of `sampleOf`'s images. */
export async function matchScanner(
  pack: Pack,
  squares: readonly Square[],
  device: Device,
  report: Report,
): Promise<Pack> {
  const { manifest } = pack;
  // TorchXRayVision's networks take levels that no curve is applied to.
  const toned = manifest.preprocessing.scaling !== 'torchxrayvision';
  const preprocessing = { ...manifest.preprocessing, ...(toned && { tones: tonesOf(squares) }) };
  const trunks: Trunk[] = [];
  for (const trunk of pack.trunks) {
    report({ stage: 'Matching the scanner', done: trunks.length, total: pack.trunks.length });
    trunks.push(await withStatistics(trunk, squares, preprocessing, device));
  }
  return { ...pack, trunks, manifest: { ...manifest, preprocessing } };
}

const logitsOf = (cases: readonly ScoredCase[], place: number): number[] =>
  cases.map(({ logits }) => logits[place]);

/** Between two packs' logits for the same studies: the mean of the findings' correlations. */
export const agreementOf = (before: readonly ScoredCase[], after: readonly ScoredCase[]): number =>
  mean(before[0].logits, (_, place) => correlation(logitsOf(before, place), logitsOf(after, place))) ?? NaN;

/** In mean AUC, from the same studies as two packs score them. Null where they are too few to tell. */
export function gainOf(before: readonly ScoredCase[], after: readonly ScoredCase[]): Estimate | null {
  const places = range(before[0].logits.length).filter(
    (place) => patientsWith(before, 1, [place]) >= ENOUGH_FOR_MEAN,
  );
  if (patientsWith(before, 1, places) < ENOUGH_POSITIVES) return null;
  const meanAuc = (cases: readonly ScoredCase[]): Statistic =>
    meanOf(places.map((place) => aucOf(logitsOf(cases, place), labelsOf(cases, place))));
  return bootstrap(before.map(({ patient }) => patient))(differenceOf(meanAuc(after), meanAuc(before)));
}
