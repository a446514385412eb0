import { Option, type Command } from 'commander';
import { BUNDLED_PACK } from '../locations.ts';
import type { ExplainOptions } from './explain.ts';
import { command, deviceOption, modelOption, precisionOption } from './options.ts';

export function addExplainCommands(program: Command): void {
  command(program, 'explain', "show where the model looked for each finding; not a lesion's outline")
    .argument('<path...>', 'DICOM, PNG, JPEG or WebP files, or folders of them')
    .addOption(
      new Option('--method <method>', 'a class activation map, at once, or RISE, in seconds')
        .choices(['cam', 'rise'])
        .default('cam'),
    )
    .option('--finding <name>', 'only this finding (default: all of them)')
    .option('--out <folder>', 'write each map over its radiograph, as a PNG')
    .addOption(modelOption(BUNDLED_PACK))
    .addOption(deviceOption())
    .addOption(precisionOption())
    .action(async (paths: string[], options: ExplainOptions) =>
      (await import('./explain.ts')).explain(paths, options),
    );
}
