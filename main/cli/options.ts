// Options that several commands share.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { BUNDLED_PACK } from '../locations.ts';

export const wholeNumber =
  (most: number) =>
  (text: string): number => {
    if (!/^\d+$/.test(text) || Number(text) > most)
      throw new InvalidArgumentError(`Give a whole number from 0 to ${most}.`);
    return Number(text);
  };

export const command = (parent: Command, name: string, description: string): Command =>
  parent
    .command(name)
    .description(description)
    .option('--json', 'print one JSON object a line, and nothing else')
    .addOption(
      new Option('--device <device>', 'where the model runs').choices(['auto', 'cpu', 'gpu']).default('auto'),
    );

export const modelOption = (): Option =>
  new Option('--model <pack>', 'a model pack').default(BUNDLED_PACK, 'the bundled one');
