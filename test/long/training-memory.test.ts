// What a training run holds at each stage, on a few images and on many more (HILUM_IMAGES). Memory is counted after a
// collection: the process's peak moves by more between two like runs than a few thousand images would add to it.
import { linkSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { range } from 'd3-array';
import { expect, onTestFinished, test } from 'vitest';
import { BUNDLED_PACK } from '../../main/locations.ts';
import { trainCxr } from '../../main/training/cxr.ts';
import { readLabels } from '../../main/training/labels.ts';
import { Recipe } from '../../models/cxr/recipe.ts';
import { chest, scratch } from '../samples.ts';

const [FEW, MANY] = [200, Number(process.env.HILUM_IMAGES ?? 1600)];
const RECIPE = Recipe.parse({
  preprocessing: { size: 96 },
  trunk: { epochs: 1, frozen: 4 },
  members: { cycles: 2, epochsPerCycle: 1 },
  fusion: { steps: 16 },
});

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

function heldBytes() {
  // The second collection waits for the buffers that the first let go.
  collect();
  collect();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

test('no stage holds the pixels or the features of every image', async () => {
  const { folder, path, write } = scratch(onTestFinished);
  const image = write('chest.png', await chest().resize(48).png().toBuffer());
  for (const index of range(MANY)) linkSync(image, path(`${index}.png`));

  async function heldByStage(count, name) {
    const rows = range(count).map((i) => `${i}.png,${i >> 1},${i % 2},${Number(i % 3 === 0)}`);
    const held = new Map();
    await trainCxr(
      {
        images: folder,
        labels: write('labels.csv', ['Image,Patient,A,B', ...rows].join('\n')),
        start: [BUNDLED_PACK],
        out: path(name),
        licence: 'CC0',
        recipe: RECIPE,
        device: 'cpu',
        checkpointSeconds: 3600,
      },
      {
        report({ stage, done, total }) {
          if (done === total) held.set(stage, heldBytes());
        },
        problem: ({ reason }) => expect.fail(reason),
        note() {},
      },
    );
    return held;
  }

  await heldByStage(FEW / 2, 'warm-up');
  const [few, many] = [await heldByStage(FEW, 'few'), await heldByStage(MANY, 'many')];
  expect(few.size).toBeGreaterThanOrEqual(5);
  for (const [stage, bytes] of few) {
    const perImage = Math.round((many.get(stage) - bytes) / (MANY - FEW));
    console.log(`${stage}: ${Math.round(bytes / 1e6)} MB, and ${perImage} bytes for each added image`);
    // An image's features are 10 kB, and its square 9 kB.
    expect.soft(perImage, stage).toBeLessThan(4000);
  }
});

test('a label file of CheXpert’s size takes under 300 bytes a row', async () => {
  const count = 223_414;
  const rowOf = (i) => `train/patient${i >> 2}/study${i % 4}/view1_frontal.jpg,Male,60,AP,${i % 2}.0,,-1.0`;
  const path = scratch(onTestFinished).write(
    'train.csv',
    ['Path,Sex,Age,AP/PA,Edema,Fracture,Pneumonia', ...range(count).map(rowOf)].join('\n'),
  );
  const before = heldBytes();
  const { cases } = await readLabels(path);
  expect((heldBytes() - before) / count).toBeLessThan(300);
  expect(cases).toHaveLength(count);
});
