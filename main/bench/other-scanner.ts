// A site whose scanner is not the one that the pack knows: labelled images under a fixed blur and tone curve.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { range } from 'd3-array';
import pMap from 'p-map';
import sharp from 'sharp';
import { seeded, shuffled } from '../../models/engine/random.ts';
import { readInput } from '../screening/files.ts';
import { openImage, toSquare } from '../screening/picture.ts';
import { csvLine } from '../spreadsheet.ts';
import { readLabels, type Labels } from '../training/labels.ts';
import { padded } from './interfaces.ts';

const [SIDE, BLUR, GAMMA] = [320, 3, 2];
const AT_ONCE = 4;

const TONES = Uint8Array.from({ length: 256 }, (_, grey) => Math.round(255 * (grey / 255) ** GAMMA));
const raw = { width: SIDE, height: SIDE, channels: 1 } as const;

/** Its cases name their images by whole paths. */
export interface ScannedSite extends Pick<Labels, 'findings' | 'cases'> {
  readonly labels: string;
}

async function throughScanner(bytes: Buffer): Promise<Buffer> {
  const square = await toSquare(await openImage(bytes).decode(SIDE), SIDE);
  const grey = await sharp(square, { raw }).blur(BLUR).extractChannel(0).raw().toBuffer();
  for (let i = 0; i < grey.length; i++) grey[i] = TONES[grey[i]];
  return sharp(grey, { raw }).toColourspace('b-w').png({ compressionLevel: 1 }).toBuffer();
}

/**
 * Writes `count` of a label file's images, drawn at random, to `folder`, with a label file of their own. Once all are
 * drawn, they are drawn again.
 */
export async function scanSite(
  source: { readonly labels: string; readonly images: string },
  count: number,
  folder: string,
): Promise<ScannedSite> {
  const { findings, cases: all } = await readLabels(source.labels);
  const nameOf = (index: number): string => `${index}.png`;
  await mkdir(folder, { recursive: true });
  const drawn = shuffled(all, seeded('site'));
  const cases = await pMap(
    range(count),
    async (index) => {
      const [item, image] = [drawn[index % drawn.length], join(folder, nameOf(index))];
      const scanned = await throughScanner(await readInput(join(source.images, item.image)));
      await writeFile(image, padded(scanned, index));
      return { ...item, image };
    },
    { concurrency: AT_ONCE },
  );
  const rows = cases.map(({ patient, labels }, index) => [nameOf(index), patient, ...labels.map(String)]);
  const labels = join(folder, 'labels.csv');
  await writeFile(labels, [['Image', 'Patient', ...findings], ...rows].map(csvLine));
  return { labels, findings, cases };
}
