// Takes an image through a pack's trunks, each in the precision that it may use here.
import type { NdArray } from '../engine/arrays.ts';
import { compile, type Device } from '../engine/program.ts';
import type { Trunk } from './architectures/table.ts';
import { checkedPass } from './eight-bit/pass.ts';
import type { Verdict } from './eight-bit/gap.ts';
import type { Cut } from './eight-bit/record.ts';
import { imageShapes, trunkNetwork, type TrunkPass } from './ensemble.ts';
import { LARGEST_GAP, type PrecisionChoice, type PrecisionRequest } from './precision.ts';
import type { Preprocessing } from './recipe.ts';

/** What one image leaves in each trunk, as `viewFeatures` gives it. Trunks may differ in width. */
export interface Pass {
  readonly features: readonly NdArray[];
  readonly cells: readonly NdArray[];
}

export interface Guard {
  /** False keeps the result of 8 bits even for an image that is out of their range. */
  readonly guarded?: boolean;
}

interface Passes<Result> {
  readonly choice: PrecisionChoice;
  run(image: NdArray, guard?: Guard): Promise<Result>;
  release(): Promise<void>;
}

/** With more images out of range than this, the quicker float32 program is worth its memory. */
const OFTEN = { count: 8, share: 0.1 };

async function inFloat32(
  trunk: Trunk,
  preprocessing: Preprocessing,
  device: Device,
  reason: string,
  manner?: 'rare',
): Promise<Passes<TrunkPass>> {
  const program = await compile(trunkNetwork(trunk, preprocessing), imageShapes(preprocessing), device, {
    manner,
  });
  return {
    choice: { precision: 'float32', reason },
    run: (image) => program.run({ image }),
    release: () => program.release(),
  };
}

async function compileTrunk(
  trunk: Trunk,
  preprocessing: Preprocessing,
  device: Device,
  precision: PrecisionRequest,
  allowed: (cut: Cut) => boolean,
): Promise<Passes<TrunkPass>> {
  const float32 = (reason: string, manner?: 'rare'): Promise<Passes<TrunkPass>> =>
    inFloat32(trunk, preprocessing, device, reason, manner);
  const { eightBit } = trunk;
  if (precision === 'float32') return float32('it was asked for');
  if (device !== 'cpu') return float32('only ONNX Runtime on the CPU uses 8 bits');
  if (!eightBit) return float32('the pack has no ranges for 8 bits');
  const cut = eightBit.cuts.find(allowed);
  if (!cut) return float32(`8 bits could move this pack's scores by more than ${LARGEST_GAP} in logit`);
  const bytes = await checkedPass(trunk, preprocessing, eightBit, cut).catch(
    (error: unknown) => `8 bits failed (${String(error)})`,
  );
  if (typeof bytes === 'string') return float32(bytes);

  const floats = new Map<'rare' | undefined, Promise<Passes<TrunkPass>>>();
  let [images, outOfRange] = [0, 0];
  return {
    choice: { precision: 'int8', reason: 'the pack and this CPU pass their checks' },
    async run(image, { guarded = true } = {}) {
      const pass = await bytes.run(image);
      if (!guarded) return pass;
      images++;
      if (pass.inRange) return pass;
      const often = ++outOfRange > OFTEN.count && outOfRange > OFTEN.share * images;
      const manner = often || floats.has(undefined) ? undefined : 'rare';
      const program = floats.get(manner) ?? float32('the image is out of range', manner);
      floats.set(manner, program);
      return (await program).run(image);
    },
    async release() {
      await Promise.all([bytes, ...floats.values()].map(async (each) => (await each).release()));
    },
  };
}

/** Takes a scaled image. Images go one at a time, so no score can depend on its neighbours. */
export async function compileTrunks(
  trunks: readonly Trunk[],
  preprocessing: Preprocessing,
  device: Device,
  precision: PrecisionRequest,
  verdict: Verdict = () => true,
): Promise<Passes<Pass>> {
  // A program for each, since the paper's members together would near the 2 GB that one may hold.
  const programs: Passes<TrunkPass>[] = [];
  for (const [index, trunk] of trunks.entries())
    programs.push(
      await compileTrunk(trunk, preprocessing, device, precision, ({ errors }) => verdict(index, errors)),
    );
  return {
    choice: (programs.find(({ choice }) => choice.precision === 'int8') ?? programs[0]).choice,
    async run({ shape, data }, guard) {
      const each = [];
      for (const program of programs) each.push(await program.run({ shape: [1, ...shape], data }, guard));
      return { features: each.map(({ features }) => features), cells: each.map(({ cells }) => cells) };
    },
    async release() {
      await Promise.all(programs.map((program) => program.release()));
    },
  };
}
