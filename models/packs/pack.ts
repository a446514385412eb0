// A pack for screening radiographs.
import type { Trunk } from '../cxr/architectures/table.ts';
import { flattenRecord, unflattenRecord } from '../cxr/eight-bit/record.ts';
import { under, within, type Arrays, type NdArray } from '../engine/arrays.ts';
import { FORMAT, readWeights, writeDescription, writeWeights, type WeightsFile } from './folder.ts';
import { Manifest, readManifest, type PackDescription } from './manifest.ts';
import type { Precision } from './safetensors.ts';

export interface PackWeights {
  readonly trunks: readonly Trunk[];
  readonly heads: Arrays;
  readonly fusion: Arrays;
}

export type Pack = PackDescription & PackWeights;

/** Filters are nearly all of a pack's size, and lose nothing that matters in float16. */
export const packedPrecision = ({ shape }: NdArray): Precision => (shape.length === 4 ? 'F16' : 'F32');

const trunkName = (index: number): string => `trunk${index}`;

export async function readPack(folder: string): Promise<Pack> {
  const { id, manifest } = await readManifest(folder);
  const { weights } = manifest;
  const [heads, fusion, records, ...each] = await Promise.all(
    [weights.heads, weights.fusion, weights.eightBit, ...manifest.trunks].map(async (file) =>
      file ? readWeights(folder, file) : {},
    ),
  );
  const trunks = manifest.trunks.map(({ architecture }, index): Trunk => {
    const record = within<NdArray>(trunkName(index), records);
    return {
      architecture,
      weights: each[index],
      ...('kept' in record && { eightBit: unflattenRecord(record) }),
    };
  });
  return { id, manifest, trunks, heads, fusion };
}

export async function writePack(
  folder: string,
  description: Omit<Manifest, 'format' | 'task' | 'trunks' | 'weights'>,
  { trunks, heads, fusion }: PackWeights,
): Promise<void> {
  // Rounded filters would move TorchXRayVision's scores, which are steep at the low end, away from its own.
  const exact = description.preprocessing.scaling === 'torchxrayvision';
  const write = (name: string, weights: Arrays): Promise<WeightsFile> =>
    writeWeights(folder, name, weights, exact ? () => 'F32' : packedPrecision);
  const records = trunks.flatMap(({ eightBit }, index) =>
    eightBit ? Object.entries(under(trunkName(index), flattenRecord(eightBit))) : [],
  );
  const manifest = Manifest.parse({
    ...description,
    format: FORMAT,
    task: 'cxr',
    trunks: await Promise.all(
      trunks.map(async ({ architecture, weights }, index) => ({
        architecture,
        ...(await write(trunkName(index), weights)),
      })),
    ),
    weights: {
      heads: await write('heads', heads),
      fusion: await write('fusion', fusion),
      ...(records.length > 0 && { eightBit: await write('eight-bit', Object.fromEntries(records)) }),
    },
  });
  await writeDescription(folder, manifest);
}
