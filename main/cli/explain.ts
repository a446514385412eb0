import { basename } from 'node:path';
import sharp from 'sharp';
import { peakOf } from '../../models/cxr/saliency/heatmap.ts';
import { shownNames } from '../../models/cxr/shown.ts';
import { mapValues, pick } from '../../models/engine/arrays.ts';
import type { Manifest } from '../../models/packs/manifest.ts';
import { DECODER } from '../locations.ts';
import { activationMaps, riseMaps, type Mapped } from '../saliency/maps.ts';
import { overlay } from '../saliency/overlay.ts';
import type { Maps } from '../saliency/rise.ts';
import { inputsAt, type Input } from '../screening/inputs.ts';
import type { Picture } from '../screening/picture.ts';
import { inSquarePixels } from '../screening/square-pixels.ts';
import { placeOf } from '../training/labels.ts';
import { supervise } from '../worker/supervisor.ts';
import { withWorker } from './model-worker.ts';
import { Exit, print, table, WrongCall } from './output.ts';
import { openPngFolder, type SavePng } from './png-folder.ts';
import { showProgress } from './progress.ts';
import type { ScreenOptions } from './screen.ts';

export interface ExplainOptions extends ScreenOptions {
  readonly method: 'cam' | 'rise';
  readonly finding?: string;
  readonly out?: string;
}

function chosenFindings(manifest: Manifest, wanted?: string): string[] {
  const names = shownNames(manifest);
  if (wanted === undefined) return names;
  const place = placeOf(wanted, names);
  if (place < 0)
    throw new WrongCall(`The pack does not look for "${wanted}". It looks for ${names.join(', ')}.`);
  return [names[place]];
}

async function draw(
  save: SavePng,
  file: string,
  stored: Picture,
  maps: Maps,
): Promise<Record<string, string>> {
  const picture = await inSquarePixels(stored, Math.max(stored.width, stored.height));
  const pngs: [string, string][] = [];
  for (const [finding, map] of Object.entries(maps)) {
    const { rgb, ...size } = await overlay(picture, map);
    pngs.push([
      finding,
      await save(`${basename(file)}.${finding}`, sharp(rgb, { raw: { ...size, channels: 3 } })),
    ]);
  }
  return Object.fromEntries(pngs);
}

type Explained = Mapped & { readonly pngs?: Readonly<Record<string, string>> };

function printExplained(options: ExplainOptions, pack: string, file: string, explained: Explained): void {
  const { status, pngs } = explained;
  if (status !== 'screened') {
    const { reason } = explained;
    print(
      options,
      { file, status, reason, peaks: null },
      `${file}: ${status.replace('-', ' ')}. ${reason}\n`,
    );
    if (status === 'refused') process.exitCode = Exit.refused;
    return;
  }
  const peaks = mapValues(explained.maps, peakOf);
  const rows = Object.entries(peaks).map(([name, { x, y }]) => [
    `  ${name}`,
    x.toFixed(2),
    y.toFixed(2),
    pngs?.[name] ?? '',
  ]);
  print(
    options,
    { file, status, reason: null, peaks, pngs, method: options.method, pack },
    `${file}: where ${pack} looked, whether or not the finding is there\n` +
      `${table([['  Peak of', 'Across', 'Down', ''], ...rows])}\n`,
  );
}

export const explain = (paths: readonly string[], options: ExplainOptions): Promise<void> =>
  withWorker(options, async ({ id, manifest }, worker) => {
    const findings = chosenFindings(manifest, options.finding);
    const save = options.out === undefined ? undefined : await openPngFolder(options.out);
    const decoder = supervise({ script: DECODER });

    async function explainFile({ file, source }: Input): Promise<Explained> {
      const mapped = await (options.method === 'cam'
        ? activationMaps(worker, source)
        : riseMaps(worker, source, showProgress()));
      if (mapped.status !== 'screened') return mapped;
      const maps = pick(mapped.maps, (name) => findings.includes(name));
      if (!save) return { ...mapped, maps };
      const shown = await decoder.run('display', source);
      if (shown.status === 'refused') return shown;
      return { ...mapped, maps, pngs: await draw(save, file, shown.picture, maps) };
    }

    try {
      for await (const input of inputsAt(...paths))
        printExplained(options, id, input.file, await explainFile(input));
    } finally {
      decoder.stop();
    }
  });
