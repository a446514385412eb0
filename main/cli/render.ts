import { basename, resolve } from 'node:path';
import sharp from 'sharp';
import { DECODER } from '../locations.ts';
import { Refusal, refused } from '../refusal.ts';
import { readInput, type Source } from '../screening/files.ts';
import { inputsAt } from '../screening/inputs.ts';
import { openImage } from '../screening/picture.ts';
import { supervise } from '../worker/supervisor.ts';
import { Exit, print } from './output.ts';
import { openPngFolder } from './png-folder.ts';

export interface RenderOptions {
  readonly json?: boolean;
  readonly out: string;
}

export async function render(paths: readonly string[], options: RenderOptions): Promise<void> {
  const save = await openPngFolder(options.out);
  const decoder = supervise({ script: DECODER });
  const written = new Set<string>();

  async function renderOne(file: string, source: Source): Promise<void> {
    let patientName: string | null = null;
    try {
      patientName = openImage(await readInput(source)).header.patientName || null;
      const outcome = await decoder.run('display', source);
      if (outcome.status === 'refused') throw new Refusal(outcome.reason);
      const { width, height, grey, aspect } = outcome.picture;
      const png = await save(
        basename(file),
        sharp(grey, { raw: { width, height, channels: 1 } }).toColourspace('b-w'),
        aspect,
      );
      written.add(resolve(png));
      print(options, { file, status: 'rendered', reason: null, png, patientName }, `${file}: ${png}`);
    } catch (error) {
      const { status, reason } = refused(error);
      print(options, { file, status, reason, png: null, patientName }, `${file}: refused. ${reason}`);
      process.exitCode = Exit.refused;
    }
  }

  try {
    // The output folder may lie under a later path.
    for await (const { file, source } of inputsAt(...paths))
      if (!written.has(resolve(file))) await renderOne(file, source);
  } finally {
    decoder.stop();
  }
}
