#!/usr/bin/env node
// The command line. Each command loads its own code, so that none waits for another's libraries.
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { messageOf } from '../refusal.ts';
import type { BenchOptions } from './bench.ts';
import type { EvaluateOptions } from './evaluate.ts';
import { command, modelOption, wholeNumber } from './options.ts';
import { Exit, note, WrongCall } from './output.ts';
import { addRegistryCommands, dataOption, withCodingOptions } from './registry-commands.ts';
import type { ScreenOptions } from './screen.ts';
import type { ServeOptions } from './serve.ts';
import type { TrainCxrOptions } from './train-cxr.ts';

const program = new Command('hilum')
  .description(
    'Screens chest radiographs and codes pathology reports. For research and evaluation: not a cleared medical device.',
  )
  .version(version)
  .exitOverride();

const serving = (name: string, description: string): Command =>
  withCodingOptions(command(program, name, description))
    .addOption(modelOption())
    .option('--port <number>', 'the port on 127.0.0.1; 0 picks a free one', wholeNumber(65535), 0)
    .addOption(dataOption());

const labelled = (parent: Command, name: string, description: string): Command =>
  command(parent, name, description)
    .requiredOption('--images <folder>', 'the folder that the label file names its images in')
    .requiredOption('--labels <file>', 'a CSV file of images, patients and findings');

command(program, 'screen', 'screen radiographs and print their findings; stores nothing')
  .argument('<path...>', 'DICOM, PNG, JPEG or WebP files, or folders of them')
  .addOption(modelOption())
  .action(async (paths: string[], options: ScreenOptions) =>
    (await import('./screen.ts')).screen(paths, options),
  );

serving('open', 'open the desktop window').action(async (options: ServeOptions) =>
  (await import('./open.ts')).open(options),
);

serving('serve', 'run without a window, and print the address for a browser')
  .option('--attach', 'if Hilum is already running on the data folder, print its address and end')
  .action(async (options: ServeOptions) => (await import('./serve.ts')).serve(options));

addRegistryCommands(program);

labelled(
  program.command('train').description('train a model pack'),
  'cxr',
  'train a screening pack; the same command resumes it',
)
  .requiredOption('--out <folder>', 'where the pack goes')
  .option('--boxes <file>', 'a CSV file of boxes around findings')
  .option('--population <file>', 'a label file to take prevalence and κ from (default: --labels)')
  .option(
    '--start <path>',
    'a pack, or ResNet-18 weights in safetensors (default: download timm/resnet18.a1_in1k)',
  )
  .option('--set <setting=value...>', 'change the recipe, as in trunk.epochs=8')
  .option('--licence <name>', 'the licence to record in the pack', 'unstated')
  .option('--checkpoint <seconds>', 'the time between checkpoints', wholeNumber(86_400), 60)
  .action(async (options: TrainCxrOptions) => (await import('./train-cxr.ts')).trainCxrCommand(options));

labelled(program, 'evaluate', "measure a pack's AUCs on labelled images")
  .addOption(modelOption())
  .action(async (options: EvaluateOptions) => (await import('./evaluate.ts')).evaluateCommand(options));

command(program, 'bench', 'time screening on this machine, beside PyTorch')
  .argument('<path...>', 'radiographs to time it on, or folders of them')
  .addOption(modelOption())
  .option('--python <path>', 'a Python with torch, timm, pydicom and pillow, to run the peer')
  .option('--files <number>', 'how many files the longer memory run screens', wholeNumber(20_000), 5000)
  .action(async (paths: string[], options: BenchOptions) =>
    (await import('./bench.ts')).bench(paths, options),
  );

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
