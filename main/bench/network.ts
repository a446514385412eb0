import { range } from 'd3-array';
import {
  ARCHITECTURE_NAMES,
  ARCHITECTURES,
  greyStem,
  type Trunk,
} from '../../models/cxr/architectures/table.ts';
import { untrainedWeights } from '../../models/cxr/architectures/untrained.ts';
import { calibrateTrunk } from '../../models/cxr/eight-bit/calibrate.ts';
import { testPattern } from '../../models/cxr/eight-bit/pass.ts';
import { closeEnough, type Verdict } from '../../models/cxr/eight-bit/gap.ts';
import { compileTrunks } from '../../models/cxr/passes.ts';
import type { PrecisionRequest } from '../../models/cxr/precision.ts';
import type { Preprocessing } from '../../models/cxr/recipe.ts';
import { row } from '../../models/engine/arrays.ts';
import { chooseDevice } from '../../models/engine/device.ts';
import type { Device } from '../../models/engine/program.ts';
import { readPack } from '../../models/packs/pack.ts';
import { blameCall, noteDevice, type CommonOptions } from '../cli/output.ts';
import { BUNDLED_PACK } from '../locations.ts';
import { noise, timmName } from './network-inputs.ts';
import { withPeer, type Peer } from './peer.ts';
import { stepSizes, timeStep } from './step.ts';
import { alternate, timeEach, type Round, type Show } from './timing.ts';

const PASSES = 15;
const ROUNDS = 9;

interface Subject {
  readonly trunk: Trunk;
  readonly preprocessing: Preprocessing;
  readonly verdict?: Verdict;
  readonly remark?: string;
}

/** The pass that screening makes, and the same in float32. The plain peer takes three channels, as timm's do. */
async function timePasses(
  { trunk, preprocessing, verdict, remark = '' }: Subject,
  device: Device,
  precision: PrecisionRequest,
  show: Show,
  peer?: Peer,
): Promise<void> {
  const architecture = ARCHITECTURES[trunk.architecture];
  const { size } = preprocessing;
  const image = row(testPattern(preprocessing), 0);
  const theirs = (channels: number): Round | undefined =>
    peer && (() => peer.time({ pass: PASSES, model: timmName(architecture), channels, size }));
  for (const request of [precision, 'float32'] as const) {
    const passes = await compileTrunks([trunk], preprocessing, device, request, verdict);
    const bytes = passes.choice.precision === 'int8';
    show(
      await alternate(
        `One ${architecture.title} pass, ${size} × ${size}, in ${bytes ? `8 bits${remark}` : 'float32'}`,
        () => timeEach(range(PASSES), () => passes.run(image, { guarded: false })),
        theirs(3),
        { shortcuts: theirs(1), rounds: ROUNDS },
      ).finally(() => passes.release()),
    );
    if (!bytes) return;
  }
}

/** Random weights change no timing, but they cannot show whether a trained network would be allowed 8 bits. */
async function untrained({ architecture, weights }: Trunk, precision: PrecisionRequest): Promise<Subject> {
  const own = ARCHITECTURES[architecture];
  const preprocessing = { size: 320, views: 'pooled' } as const;
  const trunk = { architecture, weights: { ...weights, ...greyStem(own, weights) } };
  if (!own.gainsByBytes || precision === 'float32') return { trunk, preprocessing };
  const square = Uint8Array.from(noise([320, 320], 0, 255).data);
  const squares = range(16).map((turn) => square.map((_, i) => square[(i + 997 * turn) % square.length]));
  const readied = await calibrateTrunk(trunk, preprocessing, squares, () => true);
  return { trunk: readied, preprocessing, remark: ' with random weights, unchecked' };
}

/** A pass and a training step of each architecture. A pass is the pack's own where it has that architecture. */
export async function benchNetworks(
  options: CommonOptions & { readonly model?: string; readonly python?: string },
  show: Show,
): Promise<void> {
  const { model = BUNDLED_PACK, precision = 'auto' } = options;
  const [pack, choice] = await Promise.all([readPack(model), chooseDevice(options.device)]).catch(blameCall);
  const { device } = choice;
  noteDevice(choice);
  await withPeer(options.python, 'networks', device, async (peer) => {
    for (const architecture of ARCHITECTURE_NAMES) {
      const weights = untrainedWeights(architecture);
      const index = pack.trunks.findIndex((trunk) => trunk.architecture === architecture);
      const subject: Subject =
        index < 0
          ? await untrained({ architecture, weights }, device === 'cpu' ? precision : 'float32')
          : {
              trunk: pack.trunks[index],
              preprocessing: pack.manifest.preprocessing,
              verdict: (_, errors) => closeEnough(pack)(index, errors),
            };
      await timePasses(subject, device, precision, show, peer);
      for (const size of stepSizes(architecture, device))
        show(await timeStep(architecture, weights, size, device, peer));
    }
  });
}
