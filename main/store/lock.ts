import { join } from 'node:path';
import Sqlite from 'libsql';

export class FolderInUse extends Error {}

/**
 * Makes this process the one owner of a data folder, and returns how to let go. SQLite's file lock is the
 * operating system's, so it dies with its process and is never stale.
 */
export function lockFolder(folder: string): () => void {
  const lock = new Sqlite(join(folder, 'lock'), { timeout: 0 });
  try {
    lock.exec('begin exclusive');
  } catch (cause) {
    if ((cause as { code?: string }).code !== 'SQLITE_BUSY') throw cause;
    throw new FolderInUse(`Another Hilum is already running on ${folder}.`, { cause });
  }
  return () => {
    lock.exec('rollback');
    lock.close();
  };
}
