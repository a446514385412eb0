// The reading room, timed in a real window.
import type { Browser, Page } from '@playwright/test';
import { max, median, range } from 'd3-array';
import type { BenchOptions } from '../cli/bench.ts';
import { note, WrongCall } from '../cli/output.ts';
import { clientOf, type Client } from '../cli/owner.ts';
import { BUNDLED_PACK } from '../locations.ts';
import { refused } from '../refusal.ts';
import { readInput } from '../screening/files.ts';
import { inputsAt } from '../screening/inputs.ts';
import { withScratch } from '../tuning/packs/upload.ts';
import { untilScreened, withServer } from './interfaces.ts';
import { browserStarter, LISTED, LOOK_MILLISECONDS, openPage, time } from './stopwatch.ts';
import { fillFolder } from './studies.ts';
import type { Show } from './timing.ts';

const OPENINGS = 5;
const MOST_RADIOGRAPHS = 21;
/** Part of a name, a whole ID, an accession number, a date, two words, and what matches nothing. */
const SEARCHES = ['muner', 'p1234', 'a777', '-03-14', 'bel cor', 'zzz'];

/** Flags them, which puts them above the invented studies. Gives how many studies they make. */
async function addRadiographs(api: Client, paths: readonly string[]): Promise<number> {
  const ids = new Set<string>();
  for await (const { file, source } of inputsAt(...paths)) {
    const body = await readInput(source).catch(refused);
    if ('reason' in body) continue;
    const sent = await api.imports
      .$post({ query: { name: file } }, { init: { body } })
      .catch(() => undefined);
    const received = await sent?.json();
    if (received && 'study' in received && ids.add(received.study).size === MOST_RADIOGRAPHS) break;
  }
  if (ids.size === 0) throw new WrongCall('None of those files is a radiograph.');
  for (const id of ids) await api.studies[':id'].marks.$post({ param: { id }, json: { kind: 'flag' } });
  await untilScreened(api);
  return ids.size;
}

async function timeWindow(browser: Browser, url: string, radiographs: number, show: Show): Promise<void> {
  async function report<Item>(
    work: string,
    items: readonly Item[],
    each: (item: Item) => Promise<number>,
  ): Promise<void> {
    const times: number[] = [];
    for (const item of items) times.push(await each(item));
    show({ work: `${work}, median of ${times.length}`, unit: 'ms', hilum: median(times) ?? null });
    show({ work: `${work}, slowest`, unit: 'ms', hilum: max(times) ?? null });
  }
  const open = (): Promise<Page> => openPage(browser, url, LOOK_MILLISECONDS);

  await report('The worklist opens', range(OPENINGS), async () => {
    const opened = await open();
    return opened.evaluate<number>('timed').finally(() => opened.close());
  });

  const page = await open();
  await page.evaluate('timed');
  await report('The next study is on screen', range(radiographs), async () => {
    const shown = await page.evaluate<string>(`document.querySelector('[data-shown]')?.dataset.shown ?? ''`);
    return time(page, `[data-shown]:not([data-shown="${shown}"])`, () => page.keyboard.press('n'));
  });

  const sort = page.getByRole('combobox', { name: 'Sort' });
  const orders = await sort.getByRole('option').allInnerTexts();
  await report('A sort', orders.toReversed(), (label) =>
    time(page, LISTED, () => sort.selectOption({ label })),
  );
  const search = page.getByRole('textbox', { name: 'Search' });
  await report('A search', SEARCHES, (words) => time(page, LISTED, () => search.fill(words)));
}

export async function benchWindow(
  paths: readonly string[],
  { studies = 0, model = BUNDLED_PACK, device }: BenchOptions,
  show: Show,
): Promise<void> {
  const browser = await (await browserStarter())();
  await withScratch(async (data) => {
    note(`Storing ${studies.toLocaleString('en')} invented studies, half of them unread.`);
    await fillFolder(data, studies);
    await withServer(data, { model, device }, async (url) =>
      timeWindow(browser, url, await addRadiographs(await clientOf(data), paths), show),
    );
  }).finally(() => browser.close());
}
