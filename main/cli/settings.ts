import { z } from 'zod';
import { WrongCall } from './output.ts';

/** A recipe: its defaults, then `base`, changed by settings such as `trunk.epochs=8`. */
export function recipeWith<Recipe>(
  schema: z.ZodType<Recipe>,
  settings: readonly string[],
  base: object = {},
): Recipe {
  const changes = new Map<string, unknown>(Object.entries(base));
  for (const setting of settings) {
    const match = /^(\w+)(?:\.(\w+))?=(.+)$/.exec(setting) as
      [string, string, string | undefined, string] | null;
    if (!match) throw new WrongCall(`--set takes setting=value, not "${setting}".`);
    const [, part, key, text] = match;
    const value = Number.isNaN(Number(text)) ? text : Number(text);
    changes.set(part, key ? { ...(changes.get(part) as object), [key]: value } : value);
  }
  const parsed = schema.safeParse(Object.fromEntries(changes));
  if (!parsed.success) throw new WrongCall(`--set is wrong:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}
