// From how many masks Hilum's RISE is as good as the paper's procedure: `hilum bench --rise --references`.
import { mean } from 'd3-array';
import type { Heatmap } from '../../models/cxr/explanation.ts';
import { createEnsemble } from '../../models/cxr/screener.ts';
import type { Device } from '../../models/engine/program.ts';
import type { Pack } from '../../models/packs/pack.ts';
import { note, print, type CommonOptions } from '../cli/output.ts';
import { showProgress } from '../cli/progress.ts';
import { isFinished, nextRefinement, startBackground, type Refinement } from '../saliency/rise.ts';
import type { Jobs } from '../worker/protocol.ts';
import { correlation, referenceMaps, REFERENCES, referenceScores, type Subject } from './rise-reference.ts';

const SEEDS = [1, 2];

interface Step {
  readonly seconds: number;
  readonly run: Refinement;
}

/** Mean correlations with the first reference, over the findings' maps for the fusion. */
interface Agreement {
  readonly second: number;
  readonly hilum: number;
  /** The step from which Hilum's is never below the second reference's. Null if it ends below. */
  readonly matched: { readonly masks: number; readonly seconds: number } | null;
}

type Result = Record<'paper' | 'centred', Agreement>;

/** A whole run, from before its worker has started. */
async function timeRun(model: Jobs['load']['input'], file: string): Promise<Step[]> {
  const [start, worker] = [performance.now(), startBackground(model)];
  const steps: Step[] = [];
  try {
    for (let run; !(run && isFinished(run));) {
      run = await nextRefinement(worker, file, run);
      steps.push({ seconds: (performance.now() - start) / 1000, run });
    }
    return steps;
  } finally {
    worker.stop();
  }
}

function agreement(
  names: readonly string[],
  [first, second]: Heatmap[][],
  steps: readonly Step[],
): Agreement {
  const withFirst = (maps: readonly Heatmap[]): number =>
    mean(maps, (map, index) => correlation(map, first[index])) ?? NaN;
  const bar = withFirst(second);
  const own = steps.map(({ run }) => withFirst(names.map((name) => run.maps.fusion[name])));
  const matched = steps.at(own.findLastIndex((value) => !(value >= bar)) + 1);
  return {
    second: bar,
    hilum: own[own.length - 1],
    matched: matched ? { masks: matched.run.scores.length, seconds: matched.seconds } : null,
  };
}

const describe = ({ second, hilum, matched }: Agreement): string =>
  `${hilum.toFixed(3)}, where the second reference has ${second.toFixed(3)}` +
  (matched ? `; as good from ${matched.masks} masks, at ${matched.seconds.toFixed(1)} s` : '');

export async function compareWithReferences(
  images: readonly Subject[],
  pack: Pack,
  model: Jobs['load']['input'] & { device: Device },
  options: CommonOptions,
): Promise<void> {
  const names = pack.manifest.findings.map(({ name }) => name);
  const ensemble = await createEnsemble(pack, model.device, 'float32');
  note(`The references' scores are kept in ${REFERENCES}.`);

  const results: Result[] = [];
  for (const image of images) {
    const { file } = image;
    const references: Float32Array[][] = [];
    for (const seed of SEEDS)
      references.push(await referenceScores(pack, ensemble, image, seed, showProgress()));
    const steps = await timeRun(model, file);
    const [paper, centred] = [false, true].map((centre) =>
      agreement(
        names,
        references.map((scores, index) => referenceMaps(scores, SEEDS[index], names.length, centre)),
        steps,
      ),
    );
    results.push({ paper, centred });
    print(
      options,
      { file, paper, centred },
      `${file}\n  With the paper's reference: ${describe(paper)}\n  With a centred one: ${describe(centred)}`,
    );
  }

  for (const reference of ['paper', 'centred'] as const) {
    const [hilum, second] = (['hilum', 'second'] as const).map(
      (figure) => mean(results, (each) => each[reference][figure]) ?? NaN,
    );
    const matched = results.filter((each) => each[reference].matched).length;
    print(
      options,
      { reference, images: results.length, matched, hilum, second },
      `Against the ${reference} references: ${describe({ hilum, second, matched: null })}; as good on ${matched} of ${results.length} images.`,
    );
  }
}
