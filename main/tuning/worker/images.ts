// A run's images under one pack. What is made from each is kept in a file, so memory does not grow with them, and a
// resumed run decodes nothing twice.
import { readFileSync, statSync } from 'node:fs';
import { sum } from 'd3-array';
import { LRUCache } from 'lru-cache';
import { pMapIterable } from 'p-map';
import { ARCHITECTURES } from '../../../models/cxr/architectures/table.ts';
import { VIEWS } from '../../../models/cxr/ensemble.ts';
import type { PrecisionRequest } from '../../../models/cxr/precision.ts';
import { createEnsemble, type Ensemble } from '../../../models/cxr/screener.ts';
import type { Square } from '../../../models/cxr/standardise.ts';
import type { Features } from '../../../models/cxr/tuning/scoring.ts';
import type { SiteCase } from '../../../models/cxr/tuning/site-cases.ts';
import { joined } from '../../../models/engine/arrays.ts';
import type { Device } from '../../../models/engine/program.ts';
import type { Pack } from '../../../models/packs/pack.ts';
import { refused, type Refused } from '../../refusal.ts';
import {
  createAdmission,
  imageOf,
  type Admit,
  type Admitted,
  type NotScreened,
} from '../../screening/admission.ts';
import { FILES_AT_ONCE, shareCores, type Cores } from '../../screening/cores.ts';
import { readInput } from '../../screening/files.ts';
import type { Observer } from '../../training/workspace.ts';
import { cachedFile, keepInCache } from '../folders.ts';
import type { StoredImage } from '../job.ts';

const PIXELS = 'pixels';

export type Cases = readonly SiteCase<StoredImage>[];

/** Both `with…` give the cases less the images that the pack would not screen, and less any case left with none. */
export interface Images {
  withPixels(cases: Cases, stage: string): Promise<Cases>;
  withFeatures(cases: Cases, stage: string): Promise<Cases>;
  readonly pixelsOf: (image: StoredImage) => Square;
  readonly featuresOf: (image: StoredImage) => Features;
}

export interface Bench extends Observer {
  readonly data: string;
  readonly device: () => Promise<Device>;
  readonly precision: PrecisionRequest;
}

/** A refit comes back to each image's features dozens of times. */
const REMEMBERED_BYTES = 2 ** 26;

/** `key` names the pack's features in the cache. */
export function openImages(
  pack: Pack,
  key: string,
  { data, device, precision, report, problem }: Bench,
): Images {
  const { preprocessing } = pack.manifest;
  const widths = pack.trunks.map(({ architecture }) => ARCHITECTURES[architecture].features);
  const read = ({ hash }: Pick<StoredImage, 'hash'>, kind: string): Uint8Array =>
    new Uint8Array(readFileSync(cachedFile(data, hash, kind)));
  // After a power cut, a file may have its name and nothing in it.
  const has = ({ hash }: StoredImage, kind: string): boolean =>
    Boolean(statSync(cachedFile(data, hash, kind), { throwIfNoEntry: false })?.size);

  let admission: Promise<Admit> | undefined;
  async function inputOf(image: StoredImage): Promise<Admitted | NotScreened | Refused> {
    // TorchXRayVision's networks take levels finer than the cache's.
    if (has(image, PIXELS) && preprocessing.scaling !== 'torchxrayvision')
      return { status: 'admitted', square: read(image, PIXELS) };
    const admit = await (admission ??= createAdmission(pack));
    return readInput(image.path, readFileSync).then(admit).catch(refused);
  }

  const filling =
    (
      kind: string,
      make: (input: Admitted, cores: Cores) => Square | Promise<Float32Array>,
    ): Images['withPixels'] =>
    async (cases, stage) => {
      const missing = cases.flatMap(({ images }) => images).filter((image) => !has(image, kind));
      if (missing.length === 0) return cases;
      const cores = shareCores(await device());
      /** Gives the reason for an image that cannot be used. */
      async function fill(image: StoredImage): Promise<string | null> {
        const input = await cores.decode(() => inputOf(image));
        if (input.status !== 'admitted') return input.reason;
        await keepInCache(cachedFile(data, image.hash, kind), Buffer.copyBytesFrom(await make(input, cores)));
        return null;
      }
      const unusable = new Set<string>();
      let done = 0;
      for await (const reason of pMapIterable(missing, fill, {
        concurrency: FILES_AT_ONCE,
      })) {
        const { hash, path } = missing[done++];
        if (reason !== null) {
          unusable.add(hash);
          problem({ file: path, reason });
        }
        report({ stage, done, total: missing.length });
      }
      return cases
        .map((item) => ({ ...item, images: item.images.filter(({ hash }) => !unusable.has(hash)) }))
        .filter(({ images }) => images.length > 0);
    };

  const remembered = new LRUCache<string, Float32Array>({
    maxSize: REMEMBERED_BYTES,
    sizeCalculation: ({ byteLength }) => byteLength,
    memoMethod: (hash) => new Float32Array(read({ hash }, key).buffer),
  });
  let loading: Promise<Ensemble> | undefined;
  return {
    withPixels: filling(PIXELS, ({ square }) => square),
    withFeatures: filling(key, async (input, cores) => {
      const ensemble = await (loading ??= device().then((chosen) => createEnsemble(pack, chosen, precision)));
      const { pass } = await cores.pass(() => ensemble(imageOf(input, preprocessing)));
      return joined(pass.features);
    }),
    pixelsOf: (image) => read(image, PIXELS),
    featuresOf(image) {
      const all = remembered.memo(image.hash);
      return widths.map((width, trunk) => {
        const from = VIEWS * sum(widths.slice(0, trunk));
        return { shape: [VIEWS, width], data: all.subarray(from, from + VIEWS * width) };
      });
    },
  };
}
