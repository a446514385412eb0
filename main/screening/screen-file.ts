import { readFileSync } from 'node:fs';
import type { Explanation, Heatmap } from '../../models/cxr/explanation.ts';
import type { PrecisionChoice, PrecisionRequest } from '../../models/cxr/precision.ts';
import { createExplainer } from '../../models/cxr/saliency/explainer.ts';
import { inMiddle } from '../../models/cxr/saliency/heatmap.ts';
import { createEnsemble, type Scores } from '../../models/cxr/screener.ts';
import { isShown } from '../../models/cxr/shown.ts';
import { joined, mapValues, pick, type NdArray } from '../../models/engine/arrays.ts';
import type { Device } from '../../models/engine/program.ts';
import type { Pack } from '../../models/packs/pack.ts';
import { Refusal } from '../refusal.ts';
import type { Maps, Refinement } from '../saliency/rise.ts';
import { createAdmission, imageOf, type NotScreened } from './admission.ts';
import { shareCores } from './cores.ts';
import { readInput, type Source } from './files.ts';

/** What is stored beside a result. */
export interface Evidence {
  readonly explanation: Explanation;
  /** Each trunk's [views, features], one after another: all that the heads and the fusion see. */
  readonly features: Float32Array;
}

export type Judgement =
  { readonly status: 'screened'; readonly scores: Scores; readonly evidence?: Evidence } | NotScreened;

/** Each throws a `Refusal` for a file that cannot be read. */
export interface FileScreener {
  readonly precision: PrecisionChoice;
  screen(source: Source): Promise<Judgement>;
  /** The same scores, with their evidence. */
  examine(source: Source): Promise<Judgement>;
  /** The next step of RISE. */
  rise(source: Source, scores: Refinement['scores']): Promise<Refinement>;
}

interface Input {
  readonly status: 'admitted';
  readonly image: NdArray;
  /** From a map of `image` to one of the file's whole picture. */
  readonly place: (map: Heatmap) => Heatmap;
}

export async function createFileScreener(
  pack: Pack,
  device: Device,
  precision?: PrecisionRequest,
): Promise<FileScreener> {
  const [ensemble, admit] = [await createEnsemble(pack, device, precision), await createAdmission(pack)];
  const explain = createExplainer(pack);
  const cores = shareCores(device);

  async function inputOf(bytes: Buffer): Promise<Input | NotScreened> {
    const admission = await admit(bytes);
    if (admission.status !== 'admitted') return admission;
    const { status, middle } = admission;
    const image = imageOf(admission, pack.manifest.preprocessing);
    return { status, image, place: (map) => (middle ? inMiddle(map, middle) : map) };
  }

  const judge =
    (withEvidence: boolean) =>
    async (source: Source): Promise<Judgement> => {
      const input = await cores.decode(() => readInput(source, readFileSync).then(inputOf));
      if (input.status !== 'admitted') return input;
      const { scores, pass } = await cores.pass(() => ensemble(input.image));
      if (!withEvidence) return { status: 'screened', scores };
      const features = joined(pass.features);
      const { findings } = await explain(pass, scores);
      const explanation = {
        pack: pack.id,
        findings: findings.map((each) => ({ ...each, map: input.place(each.map) })),
      };
      return { status: 'screened', scores, evidence: { explanation, features } };
    };

  // RISE comes back to one file many times, and a large one takes longer to decode than a step does.
  let last: (Input & { bytes: Buffer }) | undefined;
  async function rise(source: Source, scores: Refinement['scores']): Promise<Refinement> {
    const bytes = await readInput(source, readFileSync);
    if (!last?.bytes.equals(bytes)) {
      const input = await inputOf(bytes);
      if (input.status !== 'admitted') throw new Refusal(input.reason);
      last = { ...input, bytes };
    }
    const { image, place } = last;
    const refined = await (
      await import('../saliency/refine.ts')
    ).refine(pack.manifest, ensemble, image, scores);
    const shown = (maps: Maps): Maps =>
      mapValues(
        pick(maps, (name) => isShown({ name })),
        place,
      );
    return { ...refined, maps: mapValues(refined.maps, shown) };
  }

  return { precision: ensemble.choice, screen: judge(false), examine: judge(true), rise };
}
