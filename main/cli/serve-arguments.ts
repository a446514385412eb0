import { resolve } from 'node:path';
import { deviceArguments } from './options.ts';
import type { ServeOptions } from './serve.ts';

export type Passed = Pick<ServeOptions, 'port' | 'device'> & Partial<ServeOptions>;

/** What asks another `hilum`, in any working folder, to serve with these options. */
export function serveArguments({
  port,
  device,
  precision,
  accuracy,
  data,
  model,
  codingModel,
  tables,
}: Passed): string[] {
  const paths = Object.entries({ data, model, 'coding-model': codingModel, tables });
  return [
    ...['--port', String(port), ...deviceArguments(device)],
    ...(precision === undefined ? [] : ['--precision', precision]),
    ...(accuracy === undefined ? [] : ['--accuracy', String(accuracy)]),
    ...paths.flatMap(([name, path]) => (path === undefined ? [] : [`--${name}`, resolve(path)])),
  ];
}
