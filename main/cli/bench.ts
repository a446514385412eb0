import { benchDecoding } from '../bench/decoding.ts';
import { benchNetworks } from '../bench/network.ts';
import { benchReports } from '../bench/reports.ts';
import { benchRise } from '../bench/rise.ts';
import { benchScreening } from '../bench/screening.ts';
import type { Measurement, Show } from '../bench/timing.ts';
import { benchTuning } from '../bench/tuning.ts';
import { benchWindow } from '../bench/window.ts';
import { print, WrongCall, type CommonOptions } from './output.ts';

export interface BenchOptions extends CommonOptions {
  readonly model?: string;
  readonly reports?: string;
  readonly only?: 'coding' | 'training';
  readonly generated?: number;
  readonly asText?: boolean;
  readonly python?: string;
  readonly files: number;
  readonly rounds: number;
  readonly decoding?: boolean;
  readonly networks?: boolean;
  readonly finetune?: boolean;
  readonly labels?: string;
  readonly images?: string;
  readonly cases: number;
  readonly depth: 'scanner' | 'heads';
  readonly epochs: number;
  readonly arrivals?: boolean;
  readonly rise?: boolean;
  readonly references?: boolean;
  readonly studies?: number;
}

function describe(measurement: Measurement, peerName: string): string {
  const { work, unit, hilum, peer, ratio, atLeast, shortcuts } = measurement;
  const figure = (value: number): string => `${value.toFixed(value < 10 ? 2 : Number(value < 100))} ${unit}`;
  const against = (name: string, theirs?: number, times?: number, bound = ''): string =>
    theirs && times
      ? `; ${name} ${bound}${figure(theirs)}, so ${bound}${times.toFixed(2)}× as ${unit === 'MB' ? 'small' : 'fast'}`
      : '';
  return (
    `${work}: ${hilum === null ? 'not measured on this system' : figure(hilum)}` +
    against(peerName, peer, ratio, atLeast ? 'at least ' : '') +
    against(`${peerName} with the same shortcuts`, shortcuts?.peer, shortcuts?.ratio)
  );
}

export async function bench(paths: readonly string[], options: BenchOptions): Promise<void> {
  const { reports, generated } = options;
  const show: Show = (measurement) =>
    print(options, measurement, describe(measurement, options.decoding ? 'pydicom' : 'PyTorch'));
  if (options.finetune) return benchTuning(options, show);
  if (options.networks) return benchNetworks(options, show);
  if ([paths.length > 0, reports !== undefined, generated !== undefined].filter(Boolean).length !== 1)
    throw new WrongCall('Give radiographs, or --reports, or --generated.');
  if (paths.length === 0) return benchReports(options, show);
  if (options.decoding) return benchDecoding(paths, options, show);
  if (options.rise) return benchRise(paths, options, show);
  if (options.studies !== undefined) return benchWindow(paths, options, show);
  return benchScreening(paths, options, show);
}
