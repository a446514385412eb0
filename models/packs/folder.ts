// What every pack has: a manifest, and weights under its checksums. Loading one never runs code from it.
import { createHash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import type { Arrays, NdArray } from '../engine/arrays.ts';
import { readSafetensors, writeSafetensors, type Precision } from './safetensors.ts';

/** Format 2 may hold a calibration's ceiling and a tone curve, which a reader of format 1 would pass over. */
export const FORMAT = 2;
export const MANIFEST = 'pack.json';

export const PackHeader = z.object({
  format: z.int().min(1).max(FORMAT, `this Hilum reads packs up to format ${FORMAT}`),
  name: z.string().min(1),
  licence: z.string(),
  /** A record for people, which no code depends on. */
  provenance: z.record(z.string(), z.unknown()),
});

/** A name with no folder in it, so that a pack cannot point outside itself. */
export const WeightsFile = z.object({
  file: z.string().regex(/^[\w-]+\.safetensors$/),
  sha256: z.hash('sha256'),
});
export type WeightsFile = z.infer<typeof WeightsFile>;

export interface Described<Manifest> {
  /** The name and a digest of the manifest, which in turn holds the digests of the weights. */
  readonly id: string;
  readonly manifest: Manifest;
}

export const sha256 = (bytes: Uint8Array | string): string =>
  createHash('sha256').update(bytes).digest('hex');

export async function readDescription<Manifest extends { name: string }>(
  folder: string,
  schema: z.ZodType<Manifest>,
): Promise<Described<Manifest>> {
  try {
    const json: unknown = JSON.parse(await readFile(join(folder, MANIFEST), 'utf8'));
    const manifest = schema.parse(json);
    return { id: `${manifest.name}@${sha256(JSON.stringify(json)).slice(0, 12)}`, manifest };
  } catch (cause) {
    const detail =
      cause instanceof z.ZodError
        ? z.prettifyError(new z.ZodError(cause.issues.slice(0, 1)))
        : (cause as Error).message;
    throw new Error(`${folder} is not a model pack that Hilum can use: ${detail}`, { cause });
  }
}

export async function readWeights(folder: string, { file, sha256: expected }: WeightsFile): Promise<Arrays> {
  const bytes = await readFile(join(folder, file));
  if (sha256(bytes) !== expected)
    throw new Error(`${join(folder, file)} is damaged: its checksum is not the one in ${MANIFEST}.`);
  return readSafetensors(bytes);
}

export async function writeWeights(
  folder: string,
  name: string,
  weights: Arrays,
  precisionOf: (array: NdArray) => Precision,
): Promise<WeightsFile> {
  const [file, bytes] = [`${name}.safetensors`, writeSafetensors(weights, precisionOf)];
  await mkdir(folder, { recursive: true });
  await writeFileAtomic(join(folder, file), bytes);
  return { file, sha256: sha256(bytes) };
}

/** Call it last, so that a folder with a manifest is whole. */
export const writeDescription = (folder: string, manifest: object): Promise<void> =>
  writeFileAtomic(join(folder, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
