// Options that several commands share.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { PRECISION_REQUESTS } from '../../models/cxr/precision.ts';
import type { DeviceRequest } from '../../models/engine/device.ts';
import { DEFAULT_TARGET } from '../../models/text/fields.ts';

export const wholeNumber =
  (most: number, least = 0) =>
  (text: string): number => {
    if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most)
      throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
    return Number(text);
  };

function share(text: string): number {
  if (!(Number(text) > 0 && Number(text) < 1))
    throw new InvalidArgumentError('Give a share between 0 and 1, such as 0.97.');
  return Number(text);
}

export const command = (parent: Command, name: string, description: string): Command =>
  parent
    .command(name)
    .description(description)
    .option('--json', 'print one JSON object a line, and nothing else');

export const deviceOption = (): Option =>
  new Option('--device <device>', 'where radiographs are screened')
    .choices(['auto', 'cpu', 'gpu'])
    .default('auto');

export const precisionOption = (): Option =>
  new Option('--precision <precision>', 'auto screens in 8 bits where that stays close to float32').choices(
    PRECISION_REQUESTS,
  );

/** Gives `--engine` to every command under `parent` that offers `--device`. Its action sees only a device. */
export function offerEngines(parent: Command): void {
  parent.commands.forEach(offerEngines);
  if (!parent.options.some(({ long, hidden }) => long === '--device' && !hidden)) return;
  parent
    .addOption(
      new Option('--engine <engine>', 'what runs the networks')
        .choices(['onnx', 'tensorflow'])
        .default('onnx'),
    )
    .hook('preAction', () => {
      if (parent.getOptionValue('engine') !== 'tensorflow') return;
      if (parent.getOptionValue('device') !== 'auto')
        parent.error('error: TensorFlow chooses its own device, so leave out --device.');
      parent.setOptionValueWithSource('device', 'tensorflow', 'implied');
    });
}

/** What asks another `hilum` for the same device. */
export const deviceArguments = (request: DeviceRequest): string[] => [
  request === 'tensorflow' ? '--engine' : '--device',
  request,
];

export const modelOption = (bundled?: string): Option =>
  new Option('--model <pack>', 'a model pack').default(bundled, 'the bundled one');

export const dataOption = (): Option =>
  new Option('--data <folder>', 'the data folder (default: the one for this user)');

export const tablesOption = (): Option =>
  new Option('--tables <folder>', 'code tables that replace the bundled ones');

export const accuracyOption = (): Option =>
  new Option('--accuracy <share>', 'how many of the codes not sent to review should be right')
    .argParser(share)
    .default(DEFAULT_TARGET);

const DOUBTS = { '--uncertain': '−1', '--blank': 'an empty cell' };

/** The two keys of `Doubts`, for a label file. */
export const doubtOption = (flag: keyof typeof DOUBTS): Option =>
  new Option(
    `${flag} <reading>`,
    `how to read ${DOUBTS[flag]} (default: absent in CheXpert's form, else refused)`,
  ).choices(['absent', 'present', 'unknown']);
