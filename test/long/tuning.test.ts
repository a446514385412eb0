import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { scanSite } from '../../main/bench/other-scanner.ts';
import { BUNDLED_PACK } from '../../main/locations.ts';
import { readLabels } from '../../main/training/labels.ts';
import { readManifest } from '../../models/packs/manifest.ts';
import { hilum, start } from '../hilum.ts';
import { scratch } from '../samples.ts';
import { noShared, shared } from '../shared.ts';

describe.skipIf(noShared)('a site with another scanner', () => {
  const files = scratch(afterAll);
  const images = shared('cxr/images');
  const scan = (name, count) =>
    scanSite({ labels: shared(`cxr/${name}.csv`), images }, count, files.path(name));
  let site;
  beforeAll(async () => {
    site = (await scan('train', 1000)).labels;
  }, 600_000);

  test('wins back half of what the scanner costs, from 1,000 labelled cases', async () => {
    const { cases } = await readLabels(shared('cxr/test.csv'));
    const unseen = (await scan('test', cases.length)).labels;
    const meanAuc = async (folder, labels, ...options) => {
      const { lines } = await hilum('evaluate', '--json', '--images', folder, '--labels', labels, ...options);
      expect(lines[0].images).toBeGreaterThan(950);
      return lines[0].mean.auc.fusion;
    };

    const { lines } = await hilum('finetune', '--json', '--labels', site, '--data', files.path('data'));
    const [{ folder, comparison }] = lines;
    const clean = await meanAuc(images, shared('cxr/test.csv'));
    const shifted = await meanAuc(files.path('test'), unseen);
    const tuned = await meanAuc(files.path('test'), unseen, '--model', folder);
    const { manifest } = await readManifest(folder);
    const proven = manifest.findings.filter((finding) => finding.proven).map(({ name }) => name);
    console.log({ clean, shifted, tuned, proven, summary: comparison.summary });
    expect(manifest.provenance.depth).toBe('scanner');
    expect('eightBit' in manifest.weights).toBe(
      'eightBit' in (await readManifest(BUNDLED_PACK)).manifest.weights,
    );
    expect(clean.value - shifted.value).toBeGreaterThanOrEqual(0.05);
    expect(tuned.value - shifted.value).toBeGreaterThanOrEqual((clean.value - shifted.value) / 2);
  });

  test("is told from the pack's own", async () => {
    const rows = readFileSync(shared('cxr/train.csv'), 'utf8').split('\n');
    const labels = files.write('familiar.csv', rows.filter((_, index) => index % 20 === 0).join('\n'));
    const call = [
      '--labels',
      labels,
      '--images',
      images,
      '--depth',
      'scanner',
      '--data',
      files.path('familiar'),
    ];
    const [{ folder }] = (await hilum('finetune', '--json', ...call)).lines;
    const { provenance, preprocessing } = (await readManifest(folder)).manifest;
    console.log(provenance.scanner);
    expect(provenance.scanner.agreement).toBeGreaterThan(0.93);
    expect(preprocessing.tones).toBeUndefined();
  });

  test('the networks go on from their checkpoint after a kill', async () => {
    const data = files.path('killed');
    const call = ['finetune', '--json', '--labels', site, '--depth', 'networks', '--data', data];
    const first = start(...call);
    const checkpoint = join(data, 'tuning/network0.partial/checkpoint.safetensors');
    await vi.waitFor(() => expect(existsSync(checkpoint)).toBe(true), { timeout: 900_000, interval: 200 });
    first.kill('SIGKILL');
    await once(first, 'exit');
    const { lines, stderr } = await hilum(...call);
    expect(Number(/Training the network: (\d+)/.exec(stderr)[1])).toBeGreaterThan(3);
    // Only the few that were turned away are read again.
    expect(stderr).not.toMatch(/Reading the training images: \d+ of \d\d/);
    expect(lines).toMatchObject([{ pack: expect.stringMatching(/^chest-tuned@/) }]);
    expect(existsSync(join(data, 'tuning'))).toBe(false);
  });
});

describe.skipIf(noShared)('a registry with its own codes', () => {
  const files = scratch(afterAll);

  test('a coding candidate learns a site that has its own code for glioblastoma', async () => {
    const reports = readFileSync(shared('pathology/train.jsonl'), 'utf8').split('\n').slice(0, 250);
    const recoded = reports.map((line) => {
      const report = JSON.parse(line);
      return JSON.stringify({
        ...report,
        histology: report.histology === '9440' ? '9441' : report.histology,
      });
    });
    const labels = files.write('reports.jsonl', recoded.join('\n'));
    const { lines } = await hilum(
      'finetune',
      '--reports',
      '--json',
      '--labels',
      labels,
      '--data',
      files.path('coding'),
    );
    expect(lines[0].pack).toMatch(/^reports-tuned@/);
    expect(lines[0].comparison.rows.find(({ name }) => name === 'histology').verdict).toBe('better');
  });
});
