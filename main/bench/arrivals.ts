// How long an arriving study waits for its result, while each depth of fine-tuning runs.
import { setTimeout as sleep } from 'node:timers/promises';
import { median, quantile } from 'd3-array';
import sharp from 'sharp';
import { DEPTHS } from '../../models/cxr/tuning/depth.ts';
import type { Client } from '../cli/owner.ts';
import { padded } from './interfaces.ts';
import { followRun } from './signed-site.ts';
import { screenAt } from './site.ts';
import { timeEach, type Show } from './timing.ts';

const SIDE = 1024;
const USUAL_ARRIVALS = 30;
const GAP_MILLISECONDS = 150;
/** The networks' steps are all alike, so that run is cancelled after so many. */
const STEPS = 12;

/** `api`'s site has signed studies, and `picture` is like theirs. */
export async function timeArrivals(api: Client, picture: string, show: Show): Promise<void> {
  const jpeg = await sharp(picture).resize(SIDE, SIDE).toColourspace('b-w').jpeg().toBuffer();
  let sent = 0;
  async function arrive(times: number[]): Promise<void> {
    await sleep(GAP_MILLISECONDS);
    times.push(...(await timeEach([padded(jpeg, sent++)], (bytes) => screenAt(api, bytes))));
  }
  const describe = (times: number[]): string =>
    `median of ${times.length}; 19 in 20 within ${quantile(times, 0.95)?.toFixed(0) ?? ''} ms`;

  const usual: number[] = [];
  while (usual.length < USUAL_ARRIVALS) await arrive(usual);
  const usually = median(usual) ?? NaN;
  show({
    work: `An arriving study, with nothing else running (${describe(usual)})`,
    unit: 'ms',
    hilum: usually,
  });

  for (const depth of DEPTHS) {
    const times: number[] = [];
    const started = api.tuning.$post({ json: { kind: 'screening', depth } });
    await Promise.all([started, arrive(times)]);
    await followRun(api, ({ progress }) =>
      depth === 'networks' && progress?.loss !== undefined && progress.done >= STEPS
        ? api.tuning.cancel.$post()
        : arrive(times),
    );
    const hilum = median(times) ?? NaN;
    const work = `An arriving study, during ${depth} (${describe(times)}; ${(hilum / usually).toFixed(2)}× the usual)`;
    show({ work, unit: 'ms', hilum });
  }
}
