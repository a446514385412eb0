import { beforeAll, describe, expect, test } from 'vitest';
import { BUNDLED_PACK } from '../../main/locations.ts';
import { readManifest } from '../../models/packs/manifest.ts';
import { hilum, logitGap } from '../hilum.ts';
import { DEVICE } from '../models/engine/oracle.ts';
import { noShared, shared } from '../shared.ts';

test.skipIf(noShared)('the coding pack meets its floor on the test patients', async () => {
  const [{ meanF1, fields }] = (
    await hilum('evaluate', '--json', '--reports', shared('pathology/test.jsonl'))
  ).lines;
  expect.soft(meanF1).toBeGreaterThanOrEqual(0.786);
  for (const [field, kept] of Object.entries({
    site: 0.85,
    subsite: 0.6,
    laterality: 0.85,
    histology: 0.5,
    behavior: 0.85,
    grade: 0.4,
  })) {
    expect.soft(fields[field].autoAccuracy, field).toBeGreaterThanOrEqual(0.95);
    expect.soft(fields[field].autoCoded, field).toBeGreaterThanOrEqual(kept);
  }
});

describe.skipIf(noShared)('the screening pack', () => {
  let evaluated;
  beforeAll(async () => {
    evaluated = await hilum(
      'evaluate',
      '--json',
      '--images',
      shared('cxr/images'),
      '--labels',
      shared('cxr/test.csv'),
    );
  }, 900_000);

  test('meets its floor on the test patients', () => {
    const { code, lines } = evaluated;
    const [{ mean, findings, images, notScreened }] = lines;
    const aucOf = (name) => findings.find(({ finding }) => finding === name).auc.fusion.value;
    expect(code).toBe(0);
    expect(notScreened / (images + notScreened)).toBeLessThanOrEqual(0.01);
    expect(mean.auc.fusion.value).toBeGreaterThanOrEqual(0.77);
    expect(aucOf('Effusion')).toBeGreaterThanOrEqual(0.8);
    expect(aucOf('Cardiomegaly')).toBeGreaterThanOrEqual(0.85);
    expect(mean.gain.fusion.value).toBeGreaterThanOrEqual(-0.005);
  });

  test('gives each proven finding a Brier score below that of always predicting its prevalence', async () => {
    const [{ findings }] = evaluated.lines;
    const proven = (await readManifest(BUNDLED_PACK)).manifest.findings.filter(({ proven }) => proven);
    expect(proven.map(({ name }) => name)).toContain('Pneumothorax');
    for (const { name, prevalence } of proven) {
      const { brier } = findings.find(({ finding }) => finding === name);
      expect.soft(brier.pack.value, name).toBeLessThan(prevalence * (1 - prevalence));
    }
  });

  test.runIf(DEVICE === 'gpu')('scores the same on a GPU', async () => {
    const screen = async (device) =>
      (await hilum('screen', '--json', '--device', device, '--precision', 'float32', shared('cxr/dicom')))
        .lines;
    const [cpu, gpu] = [await screen('cpu'), await screen('gpu')];
    expect(gpu).toHaveLength(40);
    expect(Math.max(...cpu.map((line, index) => logitGap(line, gpu[index])))).toBeLessThan(0.01);
  });
});
