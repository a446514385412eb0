// Makes the sample study: the mean of a label file's adult PA images, which is nobody's radiograph.
// Usage: npx tsx build/make-sample.ts IMAGES LABELS
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { SAMPLE_IMAGE } from '../main/locations.ts';
import { openImage, toSquare } from '../main/screening/picture.ts';
import { IMAGE_COLUMN } from '../main/training/labels.ts';
import { parseTable, readCsv } from '../main/training/table.ts';

const SIDE = 640;

const [images, labels] = process.argv.slice(2);
const table = await readCsv(labels, (text) => parseTable(text, IMAGE_COLUMN));
const [name = 0, age = 0, view = 0] = [IMAGE_COLUMN, ['Patient Age'], ['View Position']].map((names) =>
  table.column(names),
);
const rows: (readonly string[])[] = [];
table.eachRow((cells) => {
  if (Number(cells[age]) >= 18 && cells[view] === 'PA') rows.push(cells);
});

const mean = new Float64Array(SIDE * SIDE);
for (const cells of rows) {
  const square = await toSquare(await openImage(await readFile(join(images, cells[name]))).decode(), SIDE);
  for (let i = 0; i < mean.length; i++) mean[i] += square[i] / rows.length;
}
await sharp(Uint8ClampedArray.from(mean), { raw: { width: SIDE, height: SIDE, channels: 1 } })
  .toColourspace('b-w')
  .png({ compressionLevel: 9 })
  .toFile(SAMPLE_IMAGE);
console.log(`${SAMPLE_IMAGE} is the mean of ${rows.length} images.`);
