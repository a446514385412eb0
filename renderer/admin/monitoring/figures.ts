// How the monitoring page words its figures.
import type { Period } from '../../../main/monitoring/monitor.ts';

export const whole = (count: number): string => Math.round(count).toLocaleString('en');

/** Of a count, so unlike a model's probability it can be 0% or 100%, though never by rounding. */
export function share(value: number): string {
  if (value > 0 && value < 0.001) return '<0.1%';
  if (value >= 0.995 && value < 1) return '>99%';
  return `${(100 * value).toFixed(value > 0 && value < 0.0995 ? 1 : 0)}%`;
}

export const interval = ({ low, high }: { low: number; high: number }): string =>
  `${share(low)} to ${share(high)}`;

export function duration(seconds: number): string {
  if (seconds < 90) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 5400 ? `${(seconds / 60).toFixed(0)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export const dates = ({ from, to }: Period): string => (from === to ? from : `${from} to ${to}`);
