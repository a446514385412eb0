import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { max, mean, sum } from 'd3-array';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { readLabels } from '../../main/training/labels.ts';
import { multipliesBytesExactly } from '../../models/engine/eight-bit/program.ts';
import { aucOf } from '../../models/metrics/auc.ts';
import { hilum, logitGap } from '../hilum.ts';
import { noShared, shared } from '../shared.ts';

/** Each screened file's place, and its lines in both precisions. */
async function screenTwice(...paths) {
  const screen = (precision) =>
    hilum('screen', '--json', '--device', 'cpu', '--precision', precision, ...paths);
  const [bytes, floats] = [await screen('auto'), await screen('float32')];
  expect(bytes.stderr).toContain('in 8 bits');
  expect(floats.stderr).not.toContain('in 8 bits');
  const pairs = floats.lines
    .map((exact, place) => ({ place, exact, rounded: bytes.lines[place] }))
    .filter(({ exact }) => exact.status === 'screened');
  const gaps = pairs.map(({ exact, rounded }) => logitGap(exact, rounded));
  console.log(
    `${pairs.length} images, ${sum(gaps, (gap) => Number(gap < 1e-3))} of them out of range: the largest gap is ${max(gaps).toFixed(3)}.`,
  );
  expect(max(gaps)).toBeLessThanOrEqual(0.15);
  return pairs;
}

const letter = { create: { width: 16, height: 22, channels: 3, background: 'white' } };

const CHANGES = {
  flat: (image) => image.linear(0.2, 100),
  marked: (image) => image.linear(0.3, 80).composite([{ input: letter, left: 20, top: 20 }]),
  harsh: (image) => image.linear(2, -130),
  evened: (image) => image.clahe({ width: 80, height: 80 }),
  sharpened: (image) => image.sharpen({ sigma: 2 }),
  blurred: (image) => image.blur(1.5),
  black: (image) => image.extend({ left: 40, right: 40, bottom: 50, background: 'black' }),
  white: (image) => image.extend({ left: 30, right: 30, top: 20, background: 'white' }),
};

describe.skipIf(noShared || !(await multipliesBytesExactly()))('the bundled pack in 8 bits', () => {
  test('stays within 0.15 in logit on the test patients, and costs under 0.003 of mean AUC', async () => {
    const { findings, cases } = await readLabels(shared('cxr/test.csv'));
    const pairs = await screenTwice(...cases.map(({ image }) => shared(`cxr/images/${image}`)));
    expect(pairs.length).toBeGreaterThan(990);
    const [exact, rounded] = ['exact', 'rounded'].map((side) =>
      mean(findings, (name, finding) => {
        const labels = pairs.map(({ place }) => cases[place].labels[finding]);
        const scores = pairs.map((pair) => pair[side].findings[name]);
        return sum(labels) >= 20 ? aucOf(scores, labels)() : undefined;
      }),
    );
    console.log(`The mean AUC is ${exact.toFixed(4)} in float32 and ${rounded.toFixed(4)} in 8 bits.`);
    expect(exact).toBeGreaterThan(0.7);
    expect(exact - rounded).toBeLessThan(0.003);
  });

  test.each(['dicom', 'hannover'])('stays within 0.15 on cxr/%s', async (folder) => {
    expect((await screenTwice(shared(`cxr/${folder}`))).length).toBeGreaterThan(30);
  });

  test('stays within 0.15 on images that are unlike those of calibration', async ({ onTestFinished }) => {
    const folder = mkdtempSync(join(tmpdir(), 'hilum-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const name of readdirSync(shared('cxr/images')).sort().slice(0, 25))
      for (const [kind, change] of Object.entries(CHANGES))
        await change(sharp(shared(`cxr/images/${name}`))).toFile(join(folder, `${kind}-${name}.png`));
    expect((await screenTwice(folder)).length).toBeGreaterThan(150);
  });
});
