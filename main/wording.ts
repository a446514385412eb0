// How values read in results, reports and messages. The window has the first three too, and a test holds them alike.

export const spoken = (finding: string): string => finding.replaceAll('_', ' ');

/** Never 0% or 100%: the model is not certain of anything. */
export function percent(probability: number): string {
  if (probability < 0.001) return '<0.1%';
  return probability > 0.99 ? '>99%' : `${(100 * probability).toFixed(probability < 0.0995 ? 1 : 0)}%`;
}

export const counted = (count: number, one: string): string =>
  `${count.toLocaleString('en')} ${one}${count === 1 ? '' : 's'}`;

export const list = (items: readonly string[]): string =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(items);
