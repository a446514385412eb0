// Fine-tuning at a site with another scanner, from the request to the compared candidate: `hilum bench --finetune`.
import { dirname, join } from 'node:path';
import { sum } from 'd3-array';
import { USUAL_LEVELS } from '../../models/cxr/tuning/scanner.ts';
import { chooseDevice } from '../../models/engine/device.ts';
import type { BenchOptions } from '../cli/bench.ts';
import { blameCall, note } from '../cli/output.ts';
import type { Client } from '../cli/owner.ts';
import type { ScreenOptions } from '../cli/screen.ts';
import { BUNDLED_PACK, COMMAND } from '../locations.ts';
import { withScratch } from '../tuning/packs/upload.ts';
import { dealt, patientDigest } from '../tuning/roles.ts';
import { timeArrivals } from './arrivals.ts';
import { costOf } from './interfaces.ts';
import { scanSite, type ScannedSite } from './other-scanner.ts';
import { withPeer, type Peer } from './peer.ts';
import { benchRefit } from './refit.ts';
import { comparisonAt, signAll } from './signed-site.ts';
import { withSite } from './site.ts';
import type { Measurement, Show } from './timing.ts';

const DEPTHS = ['scanner', 'heads'] as const;
type Depth = (typeof DEPTHS)[number];

/** Seconds from the start, and the mean AUC on the held-out patients by then. */
interface Point {
  readonly seconds: number;
  readonly auc: number;
}

interface Outcome extends Point {
  readonly depth: Depth;
  /** From screened studies through the API, or else from a labelled folder on the command line. */
  readonly screened: boolean;
  /** The live pack's AUC. */
  readonly before: number;
}

/** The peer with Hilum's shortcuts times each stage once. */
type Stages = Record<'read' | 'features', Pick<Point, 'seconds'>> & Record<Depth, Point>;

async function timeRun(api: Client, depth: Depth, screened: boolean, start: () => Promise<unknown>): Promise<Outcome> {
  const started = performance.now();
  await start();
  const { live, candidate } = (await comparisonAt(api)).mean;
  const seconds = (performance.now() - started) / 1000;
  return { depth, screened, seconds, before: live?.value ?? NaN, auc: candidate?.value ?? NaN };
}

/** `hilum finetune` starts from the live pack of the Hilum that it calls, and uses its device. */
const fromFolder = (model: ScreenOptions, { labels }: ScannedSite, depth: Depth): Promise<Outcome> =>
  withSite(model, ({ api, data }) => {
    const call = [COMMAND, 'finetune', '--labels', labels, '--depth', depth, '--data', data];
    return timeRun(api, depth, false, () => costOf(process.execPath, call));
  });

const fromStudies = (api: Client, depth: Depth): Promise<Outcome> =>
  timeRun(api, depth, true, () => api.tuning.$post({ json: { kind: 'screening', depth } }));

function beside({ depth, screened, seconds, auc }: Outcome, curve: Point[], stages: Stages): Partial<Measurement> {
  const reached = curve.find((point) => point.auc >= auc);
  const peer = (reached ?? curve[curve.length - 1]).seconds;
  // Screening has left the live pack's features, but not the pixels that a match to the scanner needs.
  const skipped = screened ? ['features', ...(depth === 'heads' ? ['read'] : [])] : [];
  const own = (['read', 'features', depth] as const).filter((stage) => !skipped.includes(stage));
  const alike = sum(own, (stage) => stages[stage].seconds);
  return { peer, ratio: peer / seconds, atLeast: !reached, shortcuts: { peer: alike, ratio: alike / seconds } };
}

async function askPeer(
  peer: Peer,
  { findings, cases }: ScannedSite,
  more: { pack: string; epochs: number; target: number },
): Promise<[Point[], Stages]> {
  const dealtCases = cases.map((item) => ({ ...item, role: dealt(patientDigest(item.patient)) }));
  const request = { ...more, usualLevels: USUAL_LEVELS, findings, cases: dealtCases };
  const stages = await peer.time<Stages>({ ...request, form: 'shortcuts' });
  const curve = await peer.time<Point[]>({ ...request, form: 'plain' });
  const told = curve.map(({ seconds, auc }) => `${auc.toFixed(3)} at ${seconds.toFixed(0)} s`);
  note(`The plain peer's AUC: ${told.join(', ')}.`);
  note(`With the shortcuts: ${DEPTHS.map((depth) => `${stages[depth].auc.toFixed(3)} by ${depth}`).join(', ')}.`);
  return [curve, stages];
}

async function timeTuning(
  model: ScreenOptions,
  site: ScannedSite,
  epochs: number,
  show: Show,
  peer?: Peer,
): Promise<void> {
  const outcomes: Outcome[] = [];
  for (const depth of DEPTHS) outcomes.push(await fromFolder(model, site, depth));
  const target = Math.max(...outcomes.map(({ auc }) => auc));
  const theirs = peer && (await askPeer(peer, site, { pack: model.model, epochs, target }));
  await withSite(model, async ({ api }) => {
    await signAll(api, site);
    for (const depth of DEPTHS) outcomes.push(await fromStudies(api, depth));
  });
  for (const outcome of outcomes) {
    const { depth, screened, before, auc, seconds } = outcome;
    const source = screened ? 'screened studies, through the API' : 'labelled images, on the command line';
    const work = `Fine-tuning (${depth}) on ${site.cases.length} ${source}, from AUC ${before.toFixed(3)} to ${auc.toFixed(3)}`;
    show({ work, unit: 's', hilum: seconds, ...(theirs && beside(outcome, ...theirs)) });
  }
}

export async function benchTuning(options: BenchOptions, show: Show): Promise<void> {
  const { labels, images, cases, epochs, python } = options;
  if (labels === undefined) return benchRefit(options, show);
  const model = { ...options, model: options.model ?? BUNDLED_PACK };
  const { device } = await chooseDevice(options.device).catch(blameCall);
  await withScratch(async (scratch) => {
    const source = { labels, images: images ?? dirname(labels) };
    const site = await scanSite(source, cases, join(scratch, 'site')).catch(blameCall);
    await (options.arrivals
      ? withSite(model, async ({ api }) => {
          await signAll(api, site);
          await timeArrivals(api, site.cases[0].image, show);
        })
      : withPeer(python, 'tuning', device, (peer) => timeTuning(model, site, epochs, show, peer)));
  });
}
