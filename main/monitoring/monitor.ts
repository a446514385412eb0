// The figures of the monitoring page, for the studies that arrived in a period.
import { setImmediate as breathe } from 'node:timers/promises';
import { quantileSorted, range, sum } from 'd3-array';
import { addDays } from 'date-fns/addDays';
import { differenceInCalendarDays } from 'date-fns/differenceInCalendarDays';
import { eachDayOfInterval } from 'date-fns/eachDayOfInterval';
import { formatISO } from 'date-fns/formatISO';
import { parseISO } from 'date-fns/parseISO';
import { startOfDay } from 'date-fns/startOfDay';
import { LRUCache } from 'lru-cache';
import { proportion, type Proportion } from '../../models/metrics/proportion.ts';
import type { PackDescription } from '../../models/packs/manifest.ts';
import { Refusal } from '../refusal.ts';
import type { Database } from '../store/database.ts';
import { driftOf, FEWEST_IMAGES, type Drift } from './drift.ts';
import { arrivedBetween, merged, tallyOf, type Tally } from './tally.ts';

const MOST_DAYS = 3660;
const MOST_BARS = 100;
const MOST_REASONS = 10;

/** Dates in this computer's time zone, both included. */
export interface Period {
  readonly from: string;
  readonly to: string;
}

export interface Share {
  readonly count: number;
  readonly total: number;
  /** With its 95% interval. Null where there is nothing to take a share of. */
  readonly share: Proportion | null;
}

export interface Work {
  readonly studies: number;
  readonly waiting: number;
  /** Of the studies that are no longer waiting. */
  readonly notScreened: Share;
}

export interface Stretch extends Period, Work {
  readonly days: number;
  /** From an image's arrival to its first result. */
  readonly seconds: { readonly images: number; readonly median: number; readonly p95: number } | null;
}

export interface Agreement {
  readonly name: string;
  readonly agreed: Share;
  /** Of the model's flags, those that the reader confirmed. */
  readonly confirmed: Share;
  /** Of those that the reader found, the ones that the model had flagged. */
  readonly caught: Share;
}

export interface Scanner extends Work {
  /** Null for all of them together, and '' for files that name none. */
  readonly name: string | null;
  readonly images: number;
  readonly drift: Drift[];
}

export interface Figures extends Stretch {
  readonly pack: string;
  readonly fewestImages: number;
  readonly series: Stretch[];
  /** The commonest first. */
  readonly reasons: { readonly reason: string; readonly studies: number }[];
  readonly agreement: Agreement[];
  readonly scanners: Scanner[];
}

interface Day extends Tally {
  readonly date: string;
}

const shareOf = (count: number, total: number): Share => ({
  count,
  total,
  share: total > 0 ? proportion(count, total) : null,
});

function workOf(sums: readonly Record<'studies' | 'waiting' | 'notScreened', number>[]): Work {
  const [studies, waiting] = [sum(sums, (each) => each.studies), sum(sums, (each) => each.waiting)];
  return {
    studies,
    waiting,
    notScreened: shareOf(
      sum(sums, (each) => each.notScreened),
      studies - waiting,
    ),
  };
}

function stretchOf(days: readonly Day[]): Stretch {
  const seconds = days.flatMap((day) => day.seconds).sort((a, b) => a - b);
  // The 95th percentile is by rank: with one that is interpolated, fewer than 95% may lie within it.
  const [median, p95] = [quantileSorted(seconds, 0.5), seconds.at(Math.ceil(0.95 * seconds.length) - 1)];
  return {
    from: days[0].date,
    to: days[days.length - 1].date,
    days: days.length,
    ...workOf(days.flatMap(({ scanners }) => [...scanners.values()])),
    seconds: median === undefined || p95 === undefined ? null : { images: seconds.length, median, p95 },
  };
}

/** Single days or whole weeks, counted back from the end, so that only the oldest stretch can be short. */
function seriesOf(days: readonly Day[]): Stretch[] {
  const size = days.length <= MOST_BARS ? 1 : 7 * Math.ceil(days.length / MOST_BARS / 7);
  return range(days.length, 0, -size)
    .map((end) => stretchOf(days.slice(Math.max(0, end - size), end)))
    .reverse();
}

function scannersOf(days: readonly Day[], { manifest }: PackDescription): Scanner[] {
  const each = [...merged(days.map(({ scanners }) => scanners))]
    .map(([name, sums]) => ({ name, sums, scores: merged(days.map(({ scores }) => scores.get(name))) }))
    .sort((a, b) => b.sums.studies - a.sums.studies);
  function together(name: string | null, some: typeof each): Scanner {
    const images = sum(some, ({ sums }) => sums.images);
    const drift = driftOf(manifest, merged(some.map(({ scores }) => scores)), images);
    return { name, ...workOf(some.map(({ sums }) => sums)), images, drift };
  }
  return [together(null, each), ...each.map((one) => together(one.name, [one]))];
}

function figuresOf(days: readonly Day[], pack: PackDescription): Figures {
  return {
    ...stretchOf(days),
    pack: pack.id,
    fewestImages: FEWEST_IMAGES,
    series: seriesOf(days),
    reasons: [...merged(days.map(({ reasons }) => reasons))]
      .map(([reason, { studies }]) => ({ reason, studies }))
      .sort((a, b) => b.studies - a.studies)
      .slice(0, MOST_REASONS),
    agreement: [...merged(days.map(({ verdicts }) => verdicts))]
      .map(([name, { both, modelOnly, readerOnly, neither }]) => ({
        name,
        agreed: shareOf(both + neither, both + modelOnly + readerOnly + neither),
        confirmed: shareOf(both, both + modelOnly),
        caught: shareOf(both, both + readerOnly),
      }))
      .sort((a, b) => a.name.localeCompare(b.name)),
    scanners: scannersOf(days, pack),
  };
}

/** Each day is tallied once, and again only after one of its studies has changed or gone. */
export function createMonitor(
  db: Database,
): (period: Period, pack: PackDescription, signal?: AbortSignal) => Promise<Figures> {
  const known = new LRUCache<string, { stamp: string; day: Day }>({ max: MOST_DAYS });

  async function dayOf(start: Date, pack: string): Promise<Day> {
    const [from, until] = [start.toISOString(), startOfDay(addDays(start, 1)).toISOString()];
    const state = await arrivedBetween(db, from, until)
      .select(({ fn }) => [fn.countAll().as('studies'), fn.max('revision').as('revision')])
      .execute();
    const [stamp, earlier] = [JSON.stringify([pack, state]), known.get(from)];
    if (earlier?.stamp === stamp) return earlier.day;
    const day = {
      date: formatISO(start, { representation: 'date' }),
      ...(await tallyOf(db, pack, from, until)),
    };
    known.set(from, { stamp, day });
    return day;
  }

  return async ({ from, to }, pack, signal) => {
    const [start, end] = [parseISO(from), parseISO(to)];
    const length = differenceInCalendarDays(end, start) + 1;
    if (length < 1 || length > MOST_DAYS)
      throw new Refusal(`Give a period of 1 to ${MOST_DAYS} days, with its first day before its last.`);
    const days = [];
    for (const date of eachDayOfInterval({ start, end })) {
      days.push(await dayOf(date, pack.id));
      await breathe(undefined, { signal });
    }
    return figuresOf(days, pack);
  };
}
