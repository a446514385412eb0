// A pack for coding pathology reports.
import { sum } from 'd3-array';
import { z } from 'zod';
import { mapValues, type Arrays } from '../engine/arrays.ts';
import { TABLES, type Network, type Tables } from '../text/fastmpn.ts';
import { FIELDS } from '../text/fields.ts';
import { numberPairs, pairsIn } from '../text/pairs.ts';
import { Architecture } from '../text/recipe.ts';
import {
  FORMAT,
  PackHeader,
  readDescription,
  readWeights,
  WeightsFile,
  writeDescription,
  writeWeights,
  type Described,
} from './folder.ts';

const CodingModel = z.object({
  architecture: Architecture,
  /** The sites whose reports had grades to learn from. */
  gradedSites: z.array(z.string()),
  heads: z.array(
    z.object({
      name: z.enum([...FIELDS, 'kind']),
      classes: z.array(z.string()).min(1),
      temperature: z.number().positive(),
      misses: z.array(z.object({ confidence: z.number(), above: z.int() })),
    }),
  ),
  vocabulary: z.array(z.string()),
});
export type CodingModel = z.infer<typeof CodingModel>;

const CodingManifest = z.object({
  ...PackHeader.shape,
  task: z.literal('reports', 'this is not a pack for coding reports'),
  weights: WeightsFile,
  ...CodingModel.shape,
});
type CodingManifest = z.infer<typeof CodingManifest>;

export interface CodingPack extends Described<CodingManifest> {
  readonly network: Network;
}

export const readCodingManifest = (folder: string): Promise<Described<CodingManifest>> =>
  readDescription(folder, CodingManifest);

export async function readCodingPack(folder: string): Promise<CodingPack> {
  const { id, manifest } = await readCodingManifest(folder);
  const { pairs, ...tables } = mapValues(await readWeights(folder, manifest.weights), ({ data }) => data);
  const { dimensions } = manifest.architecture;
  const [words, classes] = [
    manifest.vocabulary.length + 1,
    sum(manifest.heads, (head) => head.classes.length),
  ];
  const sizes = {
    embeddings: words * dimensions,
    gates: words,
    edges: pairs.length + 2,
    heads: classes * dimensions,
    biases: classes,
  };
  const misfit = TABLES.find((name) => !(name in tables) || tables[name].length !== sizes[name]);
  if (misfit)
    throw new Error(
      `${folder} is not a model pack that Hilum can use: its ${misfit} do not fit its manifest.`,
    );
  return {
    id,
    manifest,
    network: { ...manifest.architecture, tables: tables as Tables, pairs: numberPairs(pairs) },
  };
}

export async function writeCodingPack(
  folder: string,
  description: Omit<CodingManifest, 'format' | 'task' | 'weights'>,
  network: Network,
): Promise<void> {
  const { tables, dimensions } = network;
  // Word IDs, which float32 holds exactly up to 16 million.
  const pairs = new Float32Array(tables.edges.length - 2);
  for (const [low, high, row] of pairsIn(network.pairs)) pairs.set([low, high], 2 * (row - 1));
  const arrays: Arrays = {
    ...mapValues({ ...tables, pairs }, (data) => ({ shape: [data.length], data })),
    embeddings: { shape: [tables.gates.length, dimensions], data: tables.embeddings },
  };
  const weights = await writeWeights(folder, 'fastmpn', arrays, ({ shape }) =>
    shape.length > 1 ? 'F16' : 'F32',
  );
  await writeDescription(
    folder,
    CodingManifest.parse({ format: FORMAT, task: 'reports', weights, ...description }),
  );
}
