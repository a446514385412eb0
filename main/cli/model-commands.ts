// The commands that run, train and measure the models.
import { Option, type Command } from 'commander';
import { ArchitectureName } from '../../models/cxr/recipe.ts';
import { BUNDLED_CODING_PACK, BUNDLED_PACK } from '../locations.ts';
import type { BenchOptions } from './bench.ts';
import type { CodeOptions } from './code.ts';
import { addEvaluateCommand } from './evaluate-command.ts';
import {
  accuracyOption,
  command,
  deviceOption,
  doubtOption,
  modelOption,
  precisionOption,
  tablesOption,
  wholeNumber,
} from './options.ts';
import type { ScreenOptions } from './screen.ts';
import type { TrainCxrOptions } from './train-cxr.ts';
import { addGateTraining } from './train-gate-command.ts';
import type { TrainReportsOptions } from './train-reports.ts';

const IMAGES = ['--images <folder>', 'the folder that the label file names its images in'] as const;
const LABELS = ['--labels <file>', 'a CSV file of images, patients and findings'] as const;

/** Accepted so that one set of options serves both models. Reports need no GPU. */
const ignoredDevice = (): Option => deviceOption().hideHelp();

function addTraining(train: Command): void {
  addGateTraining(train);
  const training = (name: string, description: string): Command =>
    command(train, name, `${description}; the same command resumes it`)
      .requiredOption('--out <folder>', 'where the pack goes')
      .option('--set <setting=value...>', 'change settings of the recipe')
      .option('--licence <name>', 'the licence to record in the pack', 'unstated')
      .option('--checkpoint <seconds>', 'the time between checkpoints', wholeNumber(86_400), 60);

  training('cxr', 'train a screening pack')
    .requiredOption(...IMAGES)
    .requiredOption(...LABELS)
    .option('--boxes <file>', 'a CSV file of boxes around findings')
    .option('--population <file>', 'a label file to take prevalence and κ from (default: --labels)')
    .addOption(new Option('--recipe <name>', 'the settings').choices(['default', 'paper']).default('default'))
    .addOption(
      new Option('--architecture <name...>', 'one network or several (default: resnet18)').choices(
        ArchitectureName.options,
      ),
    )
    .option('--start <path...>', "packs or files of starting weights (default: download timm's)")
    .option('--search', "search the fusion's K, L and width on the validation patients")
    .addOption(doubtOption('--uncertain'))
    .addOption(doubtOption('--blank'))
    .option('--threads <number>', 'how many cores the networks take (default: all)', wholeNumber(1024))
    .addOption(deviceOption())
    .action(async (options: TrainCxrOptions) => (await import('./train-cxr.ts')).trainCxrCommand(options));

  training('reports', 'train a coding pack')
    .argument('<corpus>', 'labelled reports, as JSON Lines or CSV')
    .option(
      '--validation <file>',
      "other patients' reports, for calibration (default: a share of the corpus)",
    )
    .option('--start <pack>', 'a pack to fine-tune')
    .option('--word2vec <file>', 'starting embeddings, in a text file')
    .addOption(
      new Option('--recipe <name>', 'the settings (default: finetune with --start)').choices([
        'default',
        'paper',
        'finetune',
      ]),
    )
    .option(
      '--threads <number>',
      'only one gives the same weights twice (default: every core)',
      wholeNumber(1024),
    )
    .addOption(tablesOption())
    .addOption(ignoredDevice())
    .action(async (corpus: string, options: TrainReportsOptions) =>
      (await import('./train-reports.ts')).trainReportsCommand(corpus, options),
    );
}

export function addModelCommands(program: Command): void {
  command(program, 'screen', 'screen radiographs and print their findings; stores nothing')
    .argument('<path...>', 'DICOM, PNG, JPEG or WebP files, or folders of them')
    .addOption(modelOption(BUNDLED_PACK))
    .addOption(deviceOption())
    .addOption(precisionOption())
    .action(async (paths: string[], options: ScreenOptions) =>
      (await import('./screen.ts')).screen(paths, options),
    );

  command(program, 'code', 'code pathology reports and print their six codes; stores nothing')
    .argument('<path...>', 'text, PDF, CSV, JSON Lines or HL7 files, or folders of them')
    .addOption(modelOption(BUNDLED_CODING_PACK))
    .addOption(tablesOption())
    .addOption(accuracyOption())
    .addOption(ignoredDevice())
    .action(async (paths: string[], options: CodeOptions) =>
      (await import('./code.ts')).code(paths, options),
    );

  addTraining(program.command('train').description('train a model pack'));

  addEvaluateCommand(program);

  command(program, 'bench', 'time Hilum on this machine, beside PyTorch')
    .argument('[path...]', 'radiographs to time screening on, or folders of them')
    .option('--decoding', 'time only the way from their bytes to the model, in each transfer syntax')
    .option('--finetune', 'time only fine-tuning: on --labels, or else a refit on invented studies')
    .option('--labels <file>', 'for --finetune: images to put through another scanner')
    .option('--images <folder>', "the folder that --labels names its images in (default: the file's own)")
    .option('--cases <number>', 'how many of them', wholeNumber(20_000), 1000)
    .addOption(
      new Option('--depth <depth>', 'how deep they are fine-tuned on')
        .choices(['scanner', 'heads'])
        .default('scanner'),
    )
    .option('--epochs <number>', 'the most that the peer may train on them', wholeNumber(100), 4)
    .option('--arrivals', 'with --labels: time only studies that arrive during fine-tuning')
    .option('--networks', 'time only a pass and a training step of each architecture')
    .option('--rise', 'time only RISE on them')
    .option(
      '--references',
      "for --rise: compare its maps with the paper's, which takes minutes an image once",
    )
    .option(
      '--studies <number>',
      'time only the reading room, with this many studies stored',
      wholeNumber(2e6),
    )
    .option('--reports <file>', 'labelled reports to time coding and training on')
    .addOption(new Option('--only <work>', 'with --reports, one of the two').choices(['coding', 'training']))
    .option('--generated <number>', 'time an epoch on this many generated reports', wholeNumber(5e6))
    .option('--as-text', 'with --generated, write them as text and read that, which takes minutes')
    .option('--python <path>', 'a Python with torch, timm, pydicom and pillow, to run the peer')
    .option(
      '--files <number>',
      'how many files the longest run screens; a batch is a tenth',
      wholeNumber(20_000),
      400,
    )
    .option('--rounds <number>', 'how many turns each side of a short row takes', wholeNumber(100, 1), 3)
    .addOption(modelOption())
    .addOption(deviceOption())
    .addOption(precisionOption())
    .action(async (paths: string[], options: BenchOptions) =>
      (await import('./bench.ts')).bench(paths, options),
    );
}
