// A folder that a command writes pictures into.
import { access, constants, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { Sharp } from 'sharp';
import { blameCall } from './output.ts';

/** File systems allow 255 bytes, and a number and an extension may follow. */
const LONGEST_NAME = 230;

/** Its end is kept, where one picture's name differs from the next. */
function usable(name: string): string {
  const letters = Array.from(name.replace(/[\p{Cc}/\\:*?"<>|]/gu, '_'));
  while (Buffer.byteLength(letters.join('')) > LONGEST_NAME) letters.shift();
  return letters.join('');
}

/** PNG §11.3.4.3: pHYs with no unit gives a pixel's shape alone. sharp always writes the chunk, but only for squares. */
function stateAspect(png: Buffer, aspect: number): void {
  const start = png.indexOf('pHYs');
  const chunk = png.subarray(start, start + 13);
  const [across, down] = [aspect, 1].map((pixels) => Math.ceil((1e6 * pixels) / Math.max(aspect, 1)));
  chunk.writeUInt32BE(across, 4);
  chunk.writeUInt32BE(down, 8);
  chunk.writeUInt8(0, 12);
  png.writeUInt32BE(crc32(chunk), start + chunk.length);
}

/**
 * Writes `NAME.png`, or `NAME-2.png` and so on where that is taken, and gives its path. No file is overwritten.
 * `aspect` is a pixel's height over its width.
 */
export type SavePng = (name: string, image: Sharp, aspect?: number) => Promise<string>;

export async function openPngFolder(folder: string): Promise<SavePng> {
  await mkdir(folder, { recursive: true })
    .then(() => access(folder, constants.W_OK))
    .catch(blameCall);
  const uses = new Map<string, number>();
  return async (name, image, aspect = 1) => {
    const [stem, png] = [usable(name), await image.png().toBuffer()];
    if (aspect !== 1) stateAspect(png, aspect);
    for (;;) {
      const use = (uses.get(stem) ?? 0) + 1;
      uses.set(stem, use);
      const path = join(folder, use === 1 ? `${stem}.png` : `${stem}-${use}.png`);
      try {
        await writeFile(path, png, { flag: 'wx' });
        return path;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      }
    }
  };
}
