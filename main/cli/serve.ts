import envPaths from 'env-paths';
import { readManifest } from '../../models/packs/manifest.ts';
import { runningAddress, startServer } from '../api/server.ts';
import { FolderInUse } from '../store/lock.ts';
import { blameCall, noteDevice, print } from './output.ts';
import type { ScreenOptions } from './screen.ts';

export interface ServeOptions extends ScreenOptions {
  readonly port: number;
  readonly data?: string;
  readonly attach?: boolean;
}

export async function serve(options: ServeOptions): Promise<void> {
  const data = options.data ?? envPaths('hilum', { suffix: '' }).data;
  const announce = (url: string): void => {
    print(options, { url }, `Open Hilum in a browser at ${url}`);
  };
  await readManifest(options.model).catch(blameCall);
  try {
    const server = await startServer({ ...options, data, onDevice: noteDevice });
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void server.stop());
    announce(server.url);
  } catch (error) {
    if (!(error instanceof FolderInUse && options.attach)) throw error;
    announce(await runningAddress(data));
  }
}
