// A new site for a benchmark, with Hilum serving it.
import { clientOf, type Client } from '../cli/owner.ts';
import type { ScreenOptions } from '../cli/screen.ts';
import { withScratch } from '../tuning/packs/upload.ts';
import { untilScreened, withServer } from './interfaces.ts';

export interface BenchSite {
  readonly api: Client;
  /** The window's. */
  readonly url: string;
  readonly data: string;
}

export const withSite = <Result>(
  options: ScreenOptions,
  use: (site: BenchSite) => Promise<Result>,
): Promise<Result> =>
  withScratch((data) =>
    withServer(data, options, async (url) => {
      const api = await clientOf(data);
      await untilScreened(api, 50);
      return use({ api, url, data });
    }),
  );

/** Gives the file's study, once its findings can be read. */
export async function screenAt(api: Client, body: Buffer): Promise<string> {
  const received = await (await api.imports.$post({ query: { name: 'bench' } }, { init: { body } })).json();
  if (!('study' in received)) throw new Error('A file of the benchmark is not one image.');
  await untilScreened(api, 2);
  return received.study;
}
