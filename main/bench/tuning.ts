// Fine-tuning at a site with another scanner, from the request to the compared candidate: `hilum bench --finetune`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { DEPTHS } from '../../models/cxr/tuning/depth.ts';
import { USUAL_LEVELS } from '../../models/cxr/tuning/scanner.ts';
import { chooseDevice } from '../../models/engine/device.ts';
import type { BenchOptions } from '../cli/bench.ts';
import { blameCall, note } from '../cli/output.ts';
import type { Client } from '../cli/owner.ts';
import type { ScreenOptions } from '../cli/screen.ts';
import { BUNDLED_PACK, COMMAND } from '../locations.ts';
import { messageOf } from '../refusal.ts';
import { withScratch } from '../tuning/packs/upload.ts';
import { dealt, patientDigest } from '../tuning/roles.ts';
import { witnessesWanted } from '../tuning/witnesses.ts';
import { timeArrivals } from './arrivals.ts';
import { scanSite, type ScannedSite } from './other-scanner.ts';
import { withPeer, type Peer } from './peer.ts';
import { benchRefit } from './refit.ts';
import { comparisonAt, followRun, signAll } from './signed-site.ts';
import { withSite } from './site.ts';
import { browserStarter, openPage } from './stopwatch.ts';
import { compared, type Show } from './timing.ts';

/** Seconds from the start, and the mean AUC on the held-out patients by then. */
interface Point {
  readonly seconds: number;
  readonly auc: number;
}

interface Outcome extends Point {
  /** The live pack's AUC. */
  readonly before: number;
}

interface Theirs {
  /** The plain peer's looks at the held-out patients. */
  readonly curve: readonly Point[];
  /** The peer with Hilum's shortcuts. `screened` is the seconds that are left if it starts from stored features. */
  readonly alike: Point & { readonly screened: number };
}

type Options = BenchOptions & ScreenOptions;

async function timeRun(api: Client, start: () => Promise<unknown>): Promise<Outcome> {
  const started = performance.now();
  await start();
  const { live, candidate } = (await comparisonAt(api)).mean;
  const seconds = (performance.now() - started) / 1000;
  return { seconds, before: live?.value ?? NaN, auc: candidate?.value ?? NaN };
}

/** `hilum finetune` starts from the live pack of the Hilum that it calls, and uses its device. */
const fromFolder = ({ labels }: ScannedSite, options: Options): Promise<Outcome> =>
  withSite(options, ({ api, data }) => {
    const call = [COMMAND, 'finetune', '--labels', labels, '--depth', options.depth, '--data', data];
    // It exits with 1 if it leaves out an image, so only the run's own state says whether it worked.
    return timeRun(api, () =>
      once(spawn(process.execPath, call, { stdio: ['ignore', 'ignore', 'inherit'] }), 'exit'),
    );
  });

const fromStudies = (site: ScannedSite, options: Options): Promise<Outcome> =>
  withSite(options, async ({ api }) => {
    await signAll(api, site);
    return timeRun(api, () => api.tuning.$post({ json: { kind: 'screening', depth: options.depth } }));
  });

/** From the press of the form's button to the comparison on screen. Without a browser, it says so and gives nothing. */
async function inWindow({ labels }: ScannedSite, options: Options): Promise<Outcome | undefined> {
  const startBrowser = await browserStarter().catch((error: unknown) => note(messageOf(error)));
  if (!startBrowser) return undefined;
  const browser = await startBrowser();
  return withSite(options, async ({ api, url }) => {
    const page = await openPage(browser, url);
    const shown = (name: string): Promise<void> => page.getByRole('region', { name, exact: true }).waitFor();
    await page.getByRole('tab', { name: 'Admin' }).click();
    await page.getByRole('button', { name: 'Models', exact: true }).click();
    await page.getByLabel('Label file').fill(labels);
    await page
      .getByRole('radiogroup', { name: 'Depth' })
      .getByRole('radio')
      .nth(DEPTHS.indexOf(options.depth))
      .check();
    const start = page.getByRole('button', { name: 'Make a candidate' });
    // Waits until the cases are counted, and the button can be pressed.
    await start.click({ trial: true });
    return timeRun(api, async () => {
      await start.click();
      await shown('Run');
      await followRun(api);
      await shown('Comparison');
    });
  }).finally(() => browser.close());
}

async function askPeer(
  peer: Peer,
  site: ScannedSite,
  { model, epochs, depth }: Options,
  target: number,
): Promise<Theirs> {
  const cases = site.cases.map((item) => ({ ...item, role: dealt(patientDigest(item.patient)) }));
  const witnesses = witnessesWanted(cases.filter(({ role }) => role === 'calibration').length);
  const request = {
    ...site,
    cases,
    pack: model,
    epochs,
    target,
    usualLevels: USUAL_LEVELS,
    witnesses,
  };
  const alike = await peer.time<Theirs['alike']>({ ...request, form: depth });
  const curve = await peer.time<Point[]>({ ...request, form: 'plain' });
  const told = curve.map(({ seconds, auc }) => `${auc.toFixed(3)} at ${seconds.toFixed(0)} s`);
  note(`The peer's AUC: ${alike.auc.toFixed(3)} with the shortcuts; without them, ${told.join(', ')}.`);
  return { curve, alike };
}

async function timeTuning(site: ScannedSite, options: Options, show: Show, peer?: Peer): Promise<void> {
  const folder = await fromFolder(site, options);
  const theirs = peer && (await askPeer(peer, site, options, folder.auc));
  function report(source: string, { seconds, before, auc }: Outcome, alike?: number): void {
    const work = `Fine-tuning (${options.depth}) on ${site.cases.length} ${source}, from AUC ${before.toFixed(3)} to ${auc.toFixed(3)}`;
    const reached = theirs?.curve.find((point) => point.auc >= auc);
    const sides = [seconds, (reached ?? theirs?.curve.at(-1))?.seconds, alike];
    show({
      ...compared(
        work,
        's',
        sides.map((side) => (side === undefined ? [] : [side])),
      ),
      ...(theirs && { atLeast: !reached }),
    });
  }
  report('labelled images, on the command line', folder, theirs?.alike.seconds);
  const window = await inWindow(site, options);
  if (window) report('labelled images, in the window', window, theirs?.alike.seconds);
  report('screened studies, through the API', await fromStudies(site, options), theirs?.alike.screened);
}

export async function benchTuning(given: BenchOptions, show: Show): Promise<void> {
  const { labels, images, cases, python } = given;
  if (labels === undefined) return benchRefit(given, show);
  const options = { ...given, model: given.model ?? BUNDLED_PACK };
  const { device } = await chooseDevice(options.device).catch(blameCall);
  await withScratch(async (folder) => {
    const site = await scanSite({ labels, images: images ?? dirname(labels) }, cases, folder).catch(
      blameCall,
    );
    await (options.arrivals
      ? withSite(options, async ({ api }) => {
          await signAll(api, site);
          await timeArrivals(api, site.cases[0].image, show);
        })
      : withPeer(python, 'tuning', device, (peer) => timeTuning(site, options, show, peer)));
  });
}
