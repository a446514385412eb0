// From a file of reports to their codes. The peer writes them to a file, where the API and the window store them.
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { note } from '../cli/output.ts';
import type { Client } from '../cli/owner.ts';
import { BUNDLED_CODING_PACK, BUNDLED_PACK, COMMAND } from '../locations.ts';
import { messageOf } from '../refusal.ts';
import { costOf } from './interfaces.ts';
import type { ReportBench } from './reports.ts';
import { withSite, type BenchSite } from './site.ts';
import { browserStarter, openPage } from './stopwatch.ts';

const POLL_MILLISECONDS = { one: 1, many: 25, window: 10 };

/** Lends a server of its own, once it has nothing to do. */
export const withRegistry = (pack: string, use: (site: BenchSite) => Promise<void>): Promise<void> =>
  withSite({ model: BUNDLED_PACK, device: 'cpu' }, use, ['--coding-model', pack]);

async function importByApi(api: Client, file: string): Promise<void> {
  const init = { body: await readFile(file) };
  const { imported } = await (await api.reports.imports.$post({ query: { name: file } }, { init })).json();
  for (;;) {
    await sleep(imported > 1 ? POLL_MILLISECONDS.many : POLL_MILLISECONDS.one);
    const { waiting, fault } = await (await api.reports.$get({ query: { limit: '1' } })).json();
    if (fault) throw new Error(fault);
    if (waiting === 0) return;
  }
}

/** Until the queue shows `total` reports, and none that waits. */
async function importByWindow(page: Page, file: string, total: number): Promise<void> {
  await page.getByLabel('Files to import').last().setInputFiles(file);
  await page.evaluate(`new Promise(function look(resolve) {
    const text = document.querySelector('nav[aria-label="Queue"]').textContent;
    if (text.includes('${total.toLocaleString('en')} report') && !/waiting to be coded/i.test(text)) resolve();
    else setTimeout(look, ${POLL_MILLISECONDS.window}, resolve);
  })`);
}

export async function timeCoding({ usual, time }: ReportBench, pack = BUNDLED_CODING_PACK): Promise<void> {
  async function timeSizes(
    way: string,
    cold: boolean,
    code: (file: string, count: number) => Promise<unknown>,
  ): Promise<void> {
    for (const count of [1, usual, 10 * usual]) {
      const work = `Coding ${count === 1 ? 'one report' : `${count} reports`} ${way}`;
      await time({ work, count, cold, request: { pack }, hilum: (file) => code(file, count) });
    }
  }

  await timeSizes('with hilum code, from a cold start', true, (file) =>
    costOf(process.execPath, [COMMAND, 'code', '--json', '--model', pack, file]),
  );
  await withRegistry(pack, ({ api }) =>
    timeSizes('through the API', false, (file) => importByApi(api, file)),
  );

  const startBrowser = await browserStarter().catch((error: unknown) => note(messageOf(error)));
  if (!startBrowser) return;
  const browser = await startBrowser();
  await withRegistry(pack, async ({ url }) => {
    const page = await openPage(browser, url);
    await page.getByText('0 studies').waitFor();
    await page.keyboard.press('t');
    let total = 0;
    await timeSizes('in the window', false, (file, count) => importByWindow(page, file, (total += count)));
  }).finally(() => browser.close());
}
