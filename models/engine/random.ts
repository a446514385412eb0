import { createHash } from 'node:crypto';
import { range, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';

export type Random = () => number;

/** A stream that depends only on its name, so a resumed run draws what an unbroken one would have. */
export const seeded = (...name: readonly (string | number)[]): Random =>
  randomLcg(createHash('sha256').update(JSON.stringify(name)).digest().readUInt32LE());

export const between = (random: Random, low: number, high: number): number => low + (high - low) * random();

export const shuffled = <Item>(items: readonly Item[], random: Random): Item[] =>
  shuffler(random)([...items]);

export const stepsPerEpoch = (items: number, batch: number): number => Math.ceil(items / batch);

/** The items of each step's batch. Every epoch is shuffled anew, and wraps round to fill its last batch. */
export function batches(items: readonly number[], size: number, name: string): (step: number) => number[] {
  const steps = stepsPerEpoch(items.length, size);
  let current = { epoch: -1, order: items };
  return (step) => {
    const epoch = Math.floor(step / steps);
    if (epoch !== current.epoch) current = { epoch, order: shuffled(items, seeded(name, epoch)) };
    return range(size).map((place) => current.order[((step % steps) * size + place) % items.length]);
  };
}
