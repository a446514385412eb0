// The commands with which an admin makes Hilum run from boot.
import type { Command } from 'commander';
import {
  accuracyOption,
  command,
  deviceOption,
  precisionOption,
  tablesOption,
  wholeNumber,
} from './options.ts';
import type { InstallOptions, StepOptions } from './service.ts';

const load = (): Promise<typeof import('./service.ts')> => import('./service.ts');

export function addServiceCommands(program: Command): void {
  const service = program
    .command('service')
    .description('run Hilum from boot, for every user of this machine; needs root or an administrator');
  const changing = (name: string, description: string): Command =>
    command(service, name, description).option('--dry-run', 'print the steps, and take none');

  changing('install', 'start the service now and at every boot; again, it replaces the service')
    .option('--port <number>', 'the port on 127.0.0.1 that windows attach to', wholeNumber(65535), 18104)
    .option('--data <folder>', "the data folder, which becomes the service's own (default: the machine's)")
    .addOption(deviceOption())
    .addOption(precisionOption())
    .addOption(tablesOption())
    .addOption(accuracyOption())
    .action(async (options: InstallOptions) => (await load()).install(options));

  changing('remove', 'stop the service for good; its data folder stays').action(
    async (options: StepOptions) => (await load()).remove(options),
  );
}
