// From the bytes of a 3000 × 3000 radiograph to the model's input, in each transfer syntax.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { readManifest } from '../../models/packs/manifest.ts';
import type { BenchOptions } from '../cli/bench.ts';
import { blameCall, WrongCall } from '../cli/output.ts';
import { BUNDLED_PACK } from '../locations.ts';
import { refused } from '../refusal.ts';
import { DECODING_THREADS } from '../screening/cores.ts';
import { readInput } from '../screening/files.ts';
import { inputsAt } from '../screening/inputs.ts';
import { openImage, toSquare, type Picture } from '../screening/picture.ts';
import { withScratch } from '../tuning/packs/upload.ts';
import { largeRadiographs } from './large-radiographs.ts';
import { withPeer } from './peer.ts';
import { alternate, timeEach, type Show } from './timing.ts';

async function firstPicture(paths: readonly string[]): Promise<Picture> {
  for await (const { source } of inputsAt(...paths)) {
    const picture = await readInput(source)
      .then((bytes) => openImage(bytes).decode())
      .catch(refused);
    if ('grey' in picture) return picture;
  }
  throw new WrongCall('None of those files is an image.');
}

export async function benchDecoding(
  paths: readonly string[],
  { python, rounds, model = BUNDLED_PACK }: BenchOptions,
  show: Show,
): Promise<void> {
  const { size } = (await readManifest(model).catch(blameCall)).manifest.preprocessing;
  const picture = await firstPicture(paths);
  sharp.concurrency(DECODING_THREADS);
  await withScratch((folder) =>
    withPeer(python, 'decoding', 'cpu', async (peer) => {
      const path = join(folder, 'radiograph.dcm');
      for await (const { name, bytes } of largeRadiographs(picture)) {
        await writeFile(path, bytes);
        const measurement = await alternate(
          `3000 × 3000 to model input, ${name}`,
          () => timeEach([bytes], async (file) => toSquare(await openImage(file).decode(size), size)),
          peer && (() => peer.time({ name, path, size })),
          { rounds },
        );
        show(measurement);
      }
    }),
  );
}
