#!/usr/bin/env node
// The command line. Each command loads its own code, so that none waits for another's libraries.
import { Command, CommanderError, Option } from 'commander';
import { version } from '../version.ts';
import { messageOf } from '../refusal.ts';
import { addAccountCommands } from './account-commands.ts';
import { addDoctorCommands } from './doctor-commands.ts';
import { addExplainCommands } from './explain-commands.ts';
import { addGatewayCommands } from './gateway-commands.ts';
import { addKeepingCommands } from './keeping-commands.ts';
import { addModelCommands } from './model-commands.ts';
import {
  accuracyOption,
  command,
  dataOption,
  deviceOption,
  offerEngines,
  precisionOption,
  tablesOption,
  wholeNumber,
} from './options.ts';
import { Exit, note, WrongCall } from './output.ts';
import { addExportCommand } from './export-command.ts';
import { addFileCommands } from './file-commands.ts';
import type { ServeOptions } from './serve.ts';
import { addServiceCommands } from './service-commands.ts';
import { addStudyCommands } from './study-commands.ts';
import { addTuningCommands } from './tuning-commands.ts';

const program = new Command('hilum')
  .description(
    'Screens chest radiographs and codes pathology reports. For research and evaluation: not a cleared medical device.',
  )
  .version(version)
  .exitOverride();

const serving = (name: string, description: string): Command =>
  command(program, name, description)
    .option(
      '--model <pack>',
      'a pack that screens radiographs (default: the promoted one, else the bundled one)',
    )
    .addOption(deviceOption())
    .addOption(precisionOption())
    .option('--coding-model <pack>', 'a pack that codes reports (likewise)')
    .addOption(tablesOption())
    .addOption(accuracyOption())
    .option('--port <number>', 'the port on 127.0.0.1; 0 picks a free one', wholeNumber(65535), 0)
    .addOption(dataOption());

addModelCommands(program);

serving('open', 'open the desktop window')
  .addOption(new Option('--for-window', 'as the window itself calls it').hideHelp())
  .action(async (options: ServeOptions & { forWindow?: true }) =>
    options.forWindow
      ? (await import('./for-window.ts')).serveWindow(options)
      : (await import('./open.ts')).open(options),
  );

serving('serve', 'run without a window, and print the address for a browser')
  .option('--attach', 'if Hilum is already running on the data folder, print its address and end')
  .action(async (options: ServeOptions) => (await import('./serve.ts')).serve(options));

addFileCommands(program);
addExplainCommands(program);
addExportCommand(program);
addStudyCommands(program);
addGatewayCommands(program);
addTuningCommands(program);
addAccountCommands(program);
addKeepingCommands(program);
addDoctorCommands(program);
addServiceCommands(program);

offerEngines(program);

// A reader such as `head` may leave before the last line.
process.stdout.on('error', () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? Exit.done : Exit.wrongCall;
  } else {
    note(`hilum: ${messageOf(error)}`);
    process.exitCode = error instanceof WrongCall ? Exit.wrongCall : Exit.refused;
  }
}
