import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Arrays, NdArray } from '../engine/arrays.ts';
import {
  FORMAT,
  MANIFEST,
  Manifest,
  readManifest,
  sha256,
  type PackDescription,
  type WeightsFile,
} from './manifest.ts';
import { readSafetensors, writeSafetensors, type Precision } from './safetensors.ts';

export interface PackWeights {
  readonly trunks: readonly Arrays[];
  readonly heads: Arrays;
  readonly fusion: Arrays;
  readonly likeness: Arrays;
}

export type Pack = PackDescription & PackWeights;

/** Filters are nearly all of a pack's size, and lose nothing that matters in float16. */
export const packedPrecision = ({ shape }: NdArray): Precision => (shape.length === 4 ? 'F16' : 'F32');

export async function readPack(folder: string): Promise<Pack> {
  const { id, manifest } = await readManifest(folder);
  const read = async (entry: WeightsFile): Promise<Arrays> => {
    const bytes = await readFile(join(folder, entry.file));
    if (sha256(bytes) !== entry.sha256)
      throw new Error(`${join(folder, entry.file)} is damaged: its checksum is not the one in ${MANIFEST}.`);
    return readSafetensors(bytes);
  };
  const { weights } = manifest;
  const [heads, fusion, likeness, ...trunks] = await Promise.all(
    [weights.heads, weights.fusion, weights.likeness, ...manifest.trunks].map(read),
  );
  return { id, manifest, trunks, heads, fusion, likeness };
}

/** Writes the manifest last, so a folder that has one is whole. */
export async function writePack(
  folder: string,
  description: Omit<Manifest, 'format' | 'task' | 'trunks' | 'weights'>,
  { trunks, heads, fusion, likeness }: PackWeights,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  const write = async (name: string, weights: Arrays): Promise<WeightsFile> => {
    const [file, bytes] = [`${name}.safetensors`, writeSafetensors(weights, packedPrecision)];
    await writeFileAtomic(join(folder, file), bytes);
    return { file, sha256: sha256(bytes) };
  };
  const manifest = Manifest.parse({
    format: FORMAT,
    task: 'cxr',
    ...description,
    trunks: await Promise.all(
      trunks.map(async (trunk, index) => ({
        architecture: 'resnet18',
        ...(await write(`trunk${index}`, trunk)),
      })),
    ),
    weights: {
      heads: await write('heads', heads),
      fusion: await write('fusion', fusion),
      likeness: await write('likeness', likeness),
    },
  });
  await writeFileAtomic(join(folder, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
}
