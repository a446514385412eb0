// RISE as its paper gives it, to hold Hilum's against.
import { appendFile, mkdir, readFile, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { mean, range } from 'd3-array';
import envPaths from 'env-paths';
import type { Heatmap } from '../../models/cxr/explanation.ts';
import type { Report } from '../../models/engine/progress.ts';
import { toHeatmap } from '../../models/cxr/saliency/heatmap.ts';
import { independentMask, KEPT, render } from '../../models/cxr/saliency/masks.ts';
import { scoreMask, SIDE } from '../../models/cxr/saliency/rise.ts';
import type { Ensemble } from '../../models/cxr/screener.ts';
import { scaled, type Square } from '../../models/cxr/standardise.ts';
import { correlation as pearson } from '../../models/metrics/correlation.ts';
import type { PackDescription } from '../../models/packs/manifest.ts';

export const REFERENCE_MASKS = 4000;
export const REFERENCES = join(envPaths('hilum', { suffix: '' }).cache, 'rise');

export interface Subject {
  readonly file: string;
  /** Of the file's bytes. */
  readonly hash: string;
  readonly square: Square;
}

/** What `scoreMask` gives for each of a seed's masks. They take minutes, so they are kept as they come. */
export async function referenceScores(
  { id, manifest }: PackDescription,
  ensemble: Ensemble,
  { hash, square }: Subject,
  seed: number,
  report: Report,
): Promise<Float32Array[]> {
  const name = `${id.replace(/[^\w@-]/g, '_')}-${hash.slice(0, 16)}-${seed}.f32`;
  const file = join(REFERENCES, name);
  await mkdir(REFERENCES, { recursive: true, mode: 0o700 });
  await appendFile(file, '');
  const kept = Uint8Array.from(await readFile(file)).buffer;
  const columns = 2 * manifest.findings.length;
  const rowBytes = columns * Float32Array.BYTES_PER_ELEMENT;
  const rows = range(Math.floor(kept.byteLength / rowBytes)).map(
    (row) => new Float32Array(kept, row * rowBytes, columns),
  );
  await truncate(file, rows.length * rowBytes);

  const image = scaled(square, manifest.preprocessing);
  while (rows.length < REFERENCE_MASKS) {
    const row = Float32Array.from(
      await scoreMask(manifest, ensemble, image, independentMask(seed, rows.length)),
    );
    await appendFile(file, Buffer.from(row.buffer));
    report({ stage: `Reference ${seed}`, done: rows.push(row), total: REFERENCE_MASKS });
  }
  return rows;
}

/** Σ f · M / (p N) for each of the first `findings` columns. `centred` takes the mean from f first. */
export function referenceMaps(
  scores: readonly ArrayLike<number>[],
  seed: number,
  findings: number,
  centred: boolean,
): Heatmap[] {
  const masks = scores.map((_, index) => render(independentMask(seed, index), SIDE));
  return range(findings).map((column) => {
    const centre = centred ? (mean(scores, (row) => row[column]) ?? 0) : 0;
    const total = new Float64Array(SIDE ** 2);
    masks.forEach((mask, index) => {
      const score = scores[index][column] - centre;
      for (let point = 0; point < total.length; point++) total[point] += score * mask[point];
    });
    return toHeatmap(total.map((value) => value / (KEPT * scores.length)));
  });
}

/** Between two maps of one size. */
export const correlation = (a: Heatmap, b: Heatmap): number => pearson(a.values, b.values);
