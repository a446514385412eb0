// The commands and options that concern the registrar's reports.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { DEFAULT_TARGET } from '../../models/text/fields.ts';
import type { ExportOptions } from './export.ts';
import type { FolderOptions } from './owner.ts';

function share(text: string): number {
  if (!(Number(text) > 0 && Number(text) < 1))
    throw new InvalidArgumentError('Give a share between 0 and 1, such as 0.97.');
  return Number(text);
}

export const dataOption = (): Option =>
  new Option('--data <folder>', 'the data folder (default: the one for this user)');

export const withCodingOptions = (command: Command): Command =>
  command
    .option('--coding-model <pack>', 'a pack that codes reports (default: the bundled one)')
    .option('--tables <folder>', 'code tables that replace the bundled ones')
    .option(
      '--accuracy <share>',
      'how many of the codes not sent to review should be right',
      share,
      DEFAULT_TARGET,
    );

export function addRegistryCommands(program: Command): void {
  const onFolder = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option('--json', 'print one JSON object a line, and nothing else')
      .addOption(dataOption());

  onFolder('import', "add pathology reports to the registrar's queue")
    .argument('<path...>', 'text, PDF, CSV, JSON Lines or HL7 files, or folders of them')
    .action(async (paths: string[], options: FolderOptions) =>
      (await import('./import.ts')).importCommand(paths, options),
    );

  onFolder('export', 'write the confirmed, reportable reports that are new or changed')
    .addOption(
      new Option('--format <format>', 'jsonl is a training corpus, and marks nothing as exported')
        .choices(['csv', 'naaccr', 'jsonl'])
        .makeOptionMandatory(),
    )
    .requiredOption('--out <file>', 'the file to write')
    .option('--all', 'also those that were exported before')
    .action(async (options: ExportOptions) => (await import('./export.ts')).exportCommand(options));
}
