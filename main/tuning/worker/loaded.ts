import { Refusal } from '../../refusal.ts';
import type { PackPlace } from '../job.ts';

export async function loaded<Pack extends { id: string }>(
  { id, folder }: PackPlace,
  read: (folder: string) => Promise<Pack>,
): Promise<Pack> {
  const pack = await read(folder);
  if (pack.id !== id) throw new Refusal(`The pack in ${folder} is no longer ${id}.`);
  return pack;
}

/** However many rounds it has been through. */
export const tunedName = (name: string): string => `${name.replace(/-tuned$/, '')}-tuned`;
