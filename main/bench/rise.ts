// A whole run of RISE through each interface, its worker's start included: `hilum bench --rise`.
import { readFile } from 'node:fs/promises';
import type { Browser } from '@playwright/test';
import { chooseDevice } from '../../models/engine/device.ts';
import { sha256 } from '../../models/packs/folder.ts';
import { readPack, type Pack } from '../../models/packs/pack.ts';
import type { BenchOptions } from '../cli/bench.ts';
import { blameCall, note, WrongCall } from '../cli/output.ts';
import type { ScreenOptions } from '../cli/screen.ts';
import { BUNDLED_PACK } from '../locations.ts';
import { messageOf, refused } from '../refusal.ts';
import { MASKS } from '../saliency/rise.ts';
import { createAdmission } from '../screening/admission.ts';
import { filesUnder, readInput } from '../screening/files.ts';
import { withScratch } from '../tuning/packs/upload.ts';
import { costOf, hilumCall } from './interfaces.ts';
import { withPeer, type Peer } from './peer.ts';
import { compareWithReferences } from './rise-quality.ts';
import { REFERENCE_MASKS, type Subject } from './rise-reference.ts';
import { enlarged } from './screening.ts';
import { screenAt, withSite } from './site.ts';
import { browserStarter, openPage, time } from './stopwatch.ts';
import { compared, type Show } from './timing.ts';

const IMAGES = 10;
/** The map's colour scale, which is away while RISE runs. */
const LEGEND = '.meaning ~ span > i';

/** A mask costs the same whenever it comes, so each form's time is scaled up from a `sample` of its masks. */
const FORMS = [
  { form: 'plain', masks: REFERENCE_MASKS, sample: 40 },
  { form: 'shortcuts', masks: MASKS, sample: 160 },
];

/** Gives a run's seconds. */
type Way = (file: string, options: ScreenOptions) => Promise<number>;

async function screenable(paths: readonly string[], pack: Pack): Promise<Subject[]> {
  const admit = await createAdmission(pack);
  const images: Subject[] = [];
  for (const path of paths)
    for await (const file of filesUnder(path)) {
      const input = await readInput(file).then(admit).catch(refused);
      if (input.status !== 'admitted') continue;
      images.push({ file, hash: sha256(await readInput(file)), square: input.square });
      if (images.length === IMAGES) return images;
    }
  if (images.length === 0) throw new WrongCall('None of those files can be screened.');
  return images;
}

const byCommand: Way = async (file, options) =>
  (await costOf(process.execPath, [...hilumCall('explain', options), '--method', 'rise', file])).seconds;

const byApi: Way = (file, options) =>
  withSite(options, async ({ api }) => {
    const bytes = await readFile(file);
    await screenAt(api, bytes);
    const start = performance.now();
    const lines = await api.instances[':hash'].rise.$post({ param: { hash: sha256(bytes) }, json: {} });
    if (!(await lines.text()).includes(`"masks":${MASKS}`)) throw new Error('RISE did not finish.');
    return (performance.now() - start) / 1000;
  });

const byWindow =
  (browser: Browser): Way =>
  (file, options) =>
    withSite(options, async ({ api, url }) => {
      await screenAt(api, await readFile(file));
      const page = await openPage(browser, url);
      await page.evaluate('timed');
      await page.keyboard.press('n');
      await page.locator('[data-shown]').waitFor();
      await page.keyboard.press('ArrowDown');
      await page.locator(LEGEND).waitFor();
      const milliseconds = await time(page, LEGEND, () => page.keyboard.press('e'));
      await page.getByText(`${MASKS} masks`, { exact: true }).waitFor();
      await page.close();
      return milliseconds / 1000;
    });

/** Each of `files` is a round. */
async function timeWays(
  ways: readonly (readonly [string, Way])[],
  files: readonly string[],
  options: ScreenOptions,
  peer?: Peer,
): Promise<[way: string, sides: number[][]][]> {
  const [ours, theirs] = [ways.map((): number[] => []), FORMS.map((): number[] => [])];
  for (const file of files) {
    for (const [index, [, way]] of ways.entries()) ours[index].push(await way(file, options));
    if (peer)
      for (const [index, form] of FORMS.entries())
        theirs[index].push(
          (await peer.time<{ seconds: number }>({ ...form, file, pack: options.model })).seconds,
        );
  }
  return ways.map(([name], index) => [name, [ours[index], ...theirs]]);
}

export async function benchRise(paths: readonly string[], given: BenchOptions, show: Show): Promise<void> {
  const options = { ...given, model: given.model ?? BUNDLED_PACK };
  const [pack, { device }] = await Promise.all([readPack(options.model), chooseDevice(options.device)]).catch(
    blameCall,
  );
  const images = await screenable(paths, pack);
  if (options.references)
    return compareWithReferences(
      images,
      pack,
      { pack: options.model, id: pack.id, device, precision: options.precision },
      options,
    );

  const browser = await browserStarter().then(
    (start) => start(),
    (error: unknown) => note(messageOf(error)),
  );
  const ways: [string, Way][] = [
    ['on the command line', byCommand],
    ['through the API', byApi],
  ];
  if (browser) ways.push(['in the window', byWindow(browser)]);
  await withPeer(options.python, 'rise', device, (peer) =>
    withScratch(async (folder) => {
      const files = images.slice(0, options.rounds).map(({ file }) => file);
      const samples = {
        'as given': files,
        'with ten times the pixels': (await enlarged(files[0], folder)).slice(0, 1),
      };
      for (const [size, some] of Object.entries(samples))
        for (const [way, sides] of await timeWays(ways, some, options, peer))
          show(compared(`RISE ${way}, ${size}`, 's', sides));
    }),
  ).finally(() => browser?.close());
}
