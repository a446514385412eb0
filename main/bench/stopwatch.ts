// Times in a real window: from a key or a choice to the frame that answers it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from '@playwright/test';
import { WrongCall } from '../cli/output.ts';
import { findChromium, launchChromium, NO_CHROMIUM, SMALLEST_SCREEN } from './browser.ts';

/** The least that a reader spends on anything. The next study loads meanwhile. */
export const LOOK_MILLISECONDS = 1000;
const PATIENCE_MILLISECONDS = 60_000;

/**
 * Runs in the page, so that Playwright's own delays are not counted. `timed` resolves, once `selector` has
 * stopped matching and matches again, with the time from the last input (or from navigation) to the next paint.
 */
const STOPWATCH = `{
  let start = 0;
  for (const type of ['keydown', 'input']) addEventListener(type, (event) => (start = event.timeStamp), true);
  window.watch = (selector) => {
    let waiting = !document.querySelector(selector);
    window.timed = new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error('The window never showed ' + selector)), ${PATIENCE_MILLISECONDS});
      new MutationObserver((_, observer) => {
        const found = document.querySelector(selector);
        if (!found) waiting = true;
        if (!found || !waiting) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      }).observe(document, { subtree: true, childList: true, attributes: true });
    });
  };
}`;

const watch = (selector: string): string => `watch(${JSON.stringify(selector)})`;
export const LISTED = '[aria-busy="false"] > nav li';

export async function time(page: Page, selector: string, act: () => Promise<unknown>): Promise<number> {
  await sleep(LOOK_MILLISECONDS);
  await page.evaluate(watch(selector));
  await act();
  return page.evaluate<number>('timed');
}

/** In a new profile, with nothing cached. Its `timed` is until the worklist shows. */
export async function openPage(browser: Browser, url: string, pause = 0): Promise<Page> {
  const page = await browser.newPage({ viewport: SMALLEST_SCREEN });
  await page.addInitScript(`${STOPWATCH}; ${watch(LISTED)}`);
  await sleep(pause);
  await page.goto(url);
  return page;
}

export async function browserStarter(): Promise<() => Promise<Browser>> {
  const { chromium } = await import('@playwright/test').catch((cause: unknown) => {
    throw new WrongCall('Timing the window needs Playwright: npm install @playwright/test', { cause });
  });
  if (!findChromium(chromium)) throw new WrongCall(`The window cannot be timed: ${NO_CHROMIUM}.`);
  return () => launchChromium(chromium);
}
