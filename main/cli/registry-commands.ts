// The commands that move reports in and out of a data folder.
import { Option, type Command } from 'commander';
import type { ExportOptions } from './export.ts';
import { command, dataOption } from './options.ts';
import type { FolderOptions } from './owner.ts';

export function addRegistryCommands(program: Command): void {
  const onFolder = (name: string, description: string): Command =>
    command(program, name, description).addOption(dataOption());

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
