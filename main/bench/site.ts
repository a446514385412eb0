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
  more?: readonly string[],
): Promise<Result> =>
  withScratch((data) =>
    withServer(
      data,
      options,
      async (url) => {
        const api = await clientOf(data);
        await untilScreened(api);
        return use({ api, url, data });
      },
      more,
    ),
  );

/** Gives the last file's study, once its findings can be read. The queue keeps the files' order. */
export async function screenAt(api: Client, ...bodies: readonly Buffer[]): Promise<string> {
  let id = '';
  for (const body of bodies) {
    const received = await (await api.imports.$post({ query: { name: 'bench' } }, { init: { body } })).json();
    if (received.status !== 'imported') throw new Error('A file of the benchmark is not one new image.');
    id = received.study;
  }
  const { fault } = await (await api.studies[':id'].screening.$get({ param: { id } })).json();
  if (fault) throw new Error(fault);
  return id;
}
