// The window from its launch, and a study from the choice of its file to its findings on screen.
import { note } from '../cli/output.ts';
import { clientOf } from '../cli/owner.ts';
import { messageOf } from '../refusal.ts';
import { withScratch } from '../tuning/packs/upload.ts';
import { untilScreened, withServer } from './interfaces.ts';
import type { Options, Sample } from './screening.ts';
import { browserStarter, openPage, time } from './stopwatch.ts';
import { fillFolder } from './studies.ts';
import { compared, type Show } from './timing.ts';

/** For each of --files. */
const STORED = [2.5, 25];
const FINDINGS = '[aria-label="Findings"] li .value';

/** The browser and the main process start together, as Electron and the main process do. */
export async function timeLaunches(samples: readonly Sample[], options: Options, show: Show): Promise<void> {
  const startBrowser = await browserStarter().catch((error: unknown) => note(messageOf(error)));
  if (!startBrowser) return;
  for (const [index, { name, files }] of samples.entries())
    await withScratch(async (data) => {
      const stored = Math.ceil(STORED[index] * options.files) + 1;
      await fillFolder(data, stored);
      const [launches, studies]: number[][] = [[], []];
      for (let round = 0; round < options.rounds; round++) {
        const [start, starting] = [performance.now(), startBrowser()];
        await withServer(data, options, async (url) => {
          const page = await openPage(await starting, url);
          await page.evaluate('timed');
          launches.push(performance.now() - start);
          if (round >= files.length) return;
          await untilScreened(await clientOf(data));
          studies.push(
            await time(page, FINDINGS, () => page.getByLabel('Files to import').setInputFiles(files[round])),
          );
        }).finally(async () => (await starting).close());
      }
      show(compared(`The window, from launch to a worklist of ${stored} stored studies`, 'ms', [launches]));
      show(compared(`A study in the window, from its file to findings on screen, ${name}`, 'ms', [studies]));
    });
}
