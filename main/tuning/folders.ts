// What packs and fine-tuning keep in the data folder.
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { sha256 } from '../../models/packs/folder.ts';
import type { Manifest } from '../../models/packs/manifest.ts';
import type { Role } from '../store/tuning/schema.ts';

export const packsFolder = (data: string): string => join(data, 'packs');

/** Named by the ID's digest alone, since a pack's name is a stranger's text. */
export const packFolder = (data: string, id: string): string =>
  join(packsFolder(data), id.slice(id.lastIndexOf('@') + 1));

/** The run that is under way or paused. It goes when the run ends. */
export const runFolder = (data: string): string => join(data, 'tuning');

export const RUN_RECORD = 'run.json';

/** All that the run holds of patients' images and reports. It can be deleted at any time. */
export const tuningCache = (data: string): string => join(runFolder(data), 'cache');

export const candidateFolder = (data: string): string => join(tuningCache(data), 'candidate');

export const corpusFile = (data: string, role: Role): string => join(tuningCache(data), `${role}.jsonl`);

/** Packs with the same key give an image the same features. */
export const featureKey = ({ trunks, preprocessing }: Pick<Manifest, 'trunks' | 'preprocessing'>): string =>
  sha256(JSON.stringify([trunks.map((trunk) => trunk.sha256), preprocessing])).slice(0, 12);

/** Something made from an image: its features under some key, or its pixels. */
export const cachedFile = (data: string, hash: string, kind: string): string =>
  join(tuningCache(data), `${hash}.${kind}`);

/** Whole or not at all, but without waiting for the disk: it can be made again. */
export const keepInCache = (file: string, bytes: Buffer): Promise<void> =>
  writeFileAtomic(file, bytes, { fsync: false });
