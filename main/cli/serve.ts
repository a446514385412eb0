import { readCodingManifest } from '../../models/packs/coding-pack.ts';
import { readManifest } from '../../models/packs/manifest.ts';
import { runningAddress, startServer } from '../api/server.ts';
import type { CodingSettings } from '../coding/registry.ts';
import { readTables } from '../coding/tables.ts';
import { FolderInUse } from '../store/lock.ts';
import { blameCall, noteDevice, print } from './output.ts';
import { dataFolder } from './owner.ts';
import type { ScreenOptions } from './screen.ts';

export interface ServeOptions extends ScreenOptions, CodingSettings {
  readonly port: number;
  readonly data?: string;
  readonly attach?: boolean;
}

/** A mistyped path is told now, and not when the first report arrives. */
async function checkCodingSettings({ codingModel, tables }: CodingSettings): Promise<void> {
  if (tables !== undefined) await readTables(tables);
  if (codingModel !== undefined) await readCodingManifest(codingModel);
}

export async function serve(options: ServeOptions): Promise<void> {
  const data = dataFolder(options);
  const announce = (url: string): void => {
    print(options, { url }, `Open Hilum in a browser at ${url}`);
  };
  await readManifest(options.model).catch(blameCall);
  await checkCodingSettings(options).catch(blameCall);
  try {
    const server = await startServer({ ...options, data, onDevice: noteDevice });
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void server.stop());
    announce(server.url);
  } catch (error) {
    if (!(error instanceof FolderInUse && options.attach)) throw error;
    announce(await runningAddress(data));
  }
}
