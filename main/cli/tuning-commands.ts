// The commands that fine-tune, and that look after a site's packs.
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { FinetuneOptions } from './finetune.ts';
import type { ImportOptions } from './models.ts';
import { command, dataOption, deviceOption, wholeNumber } from './options.ts';
import type { FolderOptions } from './owner.ts';

const PACK = "a pack's ID, or its name or the start of its digest";

function edge(text: string, earlier: FinetuneOptions['edge'] = []): FinetuneOptions['edge'] {
  const [, one = '', other = '', kappa = ''] = /^([^,]+),([^,]+)=(none|-?[\d.]+)$/.exec(text) ?? [];
  if (!kappa) throw new InvalidArgumentError('Write it as Edema,Effusion=0.3 or Edema,Effusion=none.');
  return [...earlier, { between: [one, other], kappa: kappa === 'none' ? null : Number(kappa) }];
}

const withCases = (own: Command): Command =>
  own
    .option(
      '--labels <file>',
      "a label file, or labelled reports (default: the site's signed studies or confirmed reports)",
    )
    .option(
      '--images <folder>',
      "the folder that the label file names its images in (default: the file's own)",
    )
    .addOption(deviceOption());

export function addTuningCommands(program: Command): void {
  const SCREENING_ONLY = ['depth', 'add', 'specificity', 'epochs'];
  withCases(
    command(program, 'finetune', "make a candidate from the site's own cases; the same command resumes it"),
  )
    .addOption(
      new Option('--depth <depth>', 'how much is refitted (default: what the cases support)').choices([
        'recalibrate',
        'heads',
        'scanner',
        'networks',
      ]),
    )
    .option('--add <finding...>', "findings of the site's own")
    .option('--specificity <share>', "of the operating points (default: the live pack's)", Number)
    .option('--epochs <number>', 'for the networks (default: 3)', wholeNumber(100))
    .addOption(
      new Option(
        '--edge <a,b=kappa>',
        'correct an edge of the graph, or remove it with =none, and refit the fusion',
      )
        .argParser(edge)
        .conflicts(SCREENING_ONLY),
    )
    .addOption(
      new Option('--reports', 'fine-tune the coding model').conflicts([...SCREENING_ONLY, 'edge', 'images']),
    )
    .addOption(
      new Option('--plan', 'only count the cases, and suggest a depth').conflicts([
        'pause',
        'resume',
        'cancel',
      ]),
    )
    .addOption(new Option('--pause', 'pause the run under way').conflicts(['resume', 'cancel']))
    .addOption(new Option('--resume', 'resume a run, or follow the one under way').conflicts('cancel'))
    .option('--cancel', 'cancel the run')
    .addOption(dataOption())
    .action(async (options: FinetuneOptions) => (await import('./finetune.ts')).finetune(options));

  const models = program
    .command('models')
    .description("list, check, exchange, promote and roll back the site's packs");
  const add = (name: string, description: string): Command =>
    command(models, name, description).addOption(dataOption());
  const load = (): Promise<typeof import('./models.ts')> => import('./models.ts');

  add('list', 'list the packs').action(async (options: FolderOptions) => (await load()).list(options));
  add('check', "check a pack's checksums, and run it on a sample")
    .argument('[pack...]', `a folder, a ZIP file, or ${PACK} (default: every pack)`)
    .action(async (packs: string[], options: FolderOptions) => (await load()).check(packs, options));
  add('export', 'write a pack to a new folder, or to a file whose name ends in .zip')
    .argument('<pack>', PACK)
    .requiredOption('--out <path>', 'where it goes')
    .action(async (pack: string, options: FolderOptions & { out: string }) =>
      (await load()).exportPack(pack, options),
    );
  add('import', 'check a pack, and keep it as a candidate')
    .argument('<source>', "a pack's folder or ZIP file, or a TorchXRayVision DenseNet's name or file")
    .option('--torchxrayvision <name>', "which of that library's models a renamed file is")
    .action(async (source: string, options: ImportOptions) => (await load()).importPack(source, options));
  withCases(add('compare', 'compare a pack with the live one, on the held-out patients'))
    .argument('<pack>', PACK)
    .action(async (pack: string, options: FinetuneOptions) =>
      (await import('./finetune.ts')).finetune({ ...options, pack }),
    );
  add('promote', 'make a pack the live one')
    .argument('<pack>', PACK)
    .action(async (pack: string, options: FolderOptions) => (await load()).promote(pack, options));
  add('rollback', 'go back to the pack that was live before')
    .option('--reports', 'for the coding model')
    .action(async (options: FolderOptions & { reports?: boolean }) => (await load()).rollBack(options));
}
