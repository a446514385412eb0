import { InvalidArgumentError, Option, type Command } from 'commander';
import { BUNDLED_CODING_PACK, BUNDLED_PACK } from '../locations.ts';
import type { Doubts } from '../training/labels.ts';
import type { Day } from '../triage/replay.ts';
import type { CodeOptions } from './code.ts';
import {
  accuracyOption,
  command,
  dataOption,
  deviceOption,
  doubtOption,
  modelOption,
  precisionOption,
  tablesOption,
  wholeNumber,
} from './options.ts';
import { WrongCall, type CommonOptions } from './output.ts';

interface Options extends CommonOptions, Omit<CodeOptions, 'model'>, Day, Doubts {
  readonly model?: string;
  readonly images?: string;
  readonly labels?: string;
  readonly against?: string;
  readonly out?: string;
  readonly boxes?: string;
  readonly replay?: boolean;
  readonly reports?: string;
}

function positive(text: string): number {
  if (!(Number(text) > 0 && Number(text) <= 1000))
    throw new InvalidArgumentError('Give a number above 0, up to 1000.');
  return Number(text);
}

/** The report replaces any file of its name, which must not be the label file by a slip of the hand. */
function htmlFile(path: string): string {
  if (!/\.html?$/i.test(path)) throw new InvalidArgumentError('Give a file name that ends in .html.');
  return path;
}

const OTHER_FORMS = ['replay', 'boxes', 'reports'];

async function evaluate(options: Options): Promise<void> {
  const { images, labels, boxes, reports, model } = options;
  if (reports !== undefined && images === undefined && labels === undefined)
    return (await import('./evaluate-reports.ts')).evaluateReports(reports, {
      ...options,
      model: model ?? BUNDLED_CODING_PACK,
    });
  if (reports === undefined && images !== undefined) {
    const screening = { ...options, images, model: model ?? BUNDLED_PACK };
    if (boxes !== undefined)
      return (await import('./evaluate-pointing.ts')).evaluatePointing({ ...screening, boxes });
    if (labels !== undefined)
      return options.replay
        ? (await import('./evaluate-triage.ts')).evaluateTriage({ ...screening, labels })
        : (await import('./evaluate.ts')).evaluateImages({ ...screening, labels });
  }
  throw new WrongCall('Give --images with --labels or --boxes, or give --reports.');
}

export function addEvaluateCommand(program: Command): void {
  command(program, 'evaluate', 'measure a pack on labelled images or reports')
    .option('--images <folder>', 'the folder that the labels or boxes name their images in')
    .option('--labels <file>', 'a CSV file of images, patients and findings')
    .addOption(doubtOption('--uncertain'))
    .addOption(doubtOption('--blank'))
    .addOption(
      new Option('--out <file>', 'write the results as an HTML report too')
        .argParser(htmlFile)
        .conflicts(OTHER_FORMS),
    )
    .addOption(
      new Option('--against <pack>', 'compare with another pack, on the same images').conflicts(OTHER_FORMS),
    )
    .option('--replay', "replay them as a day's arrivals, and report the wait for each finding")
    .option('--hours <number>', 'the length of that day', positive, 8)
    .option('--load <number>', 'how many times as fast as they are read the studies arrive', positive, 1.25)
    .option('--seed <number>', 'which day', wholeNumber(2 ** 31), 1)
    .addOption(dataOption())
    .option('--boxes <file>', "boxes around findings, to measure the maps' pointing instead")
    .option('--reports <file>', 'labelled reports, as JSON Lines or CSV')
    .addOption(modelOption())
    .addOption(deviceOption())
    .addOption(precisionOption())
    .addOption(tablesOption())
    .addOption(accuracyOption())
    .action(evaluate);
}
