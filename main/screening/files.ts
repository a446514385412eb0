import { access, constants, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { MAX_BYTES, messageOf, Refusal, TOO_LARGE } from '../refusal.ts';

const CAUSES: Readonly<Record<string, string | undefined>> = {
  ENOENT: 'There is no such file or folder.',
  EACCES: 'Hilum has no permission to read it.',
};

function refuse(cause: unknown): never {
  throw new Refusal(CAUSES[(cause as NodeJS.ErrnoException).code ?? ''] ?? messageOf(cause), { cause });
}

/** Refuses anything but a file that can be read. */
export async function sizeOfInput(path: string): Promise<number> {
  const [entry] = await Promise.all([stat(path), access(path, constants.R_OK)]).catch(refuse);
  if (entry.isDirectory()) throw new Refusal('It is a folder that is empty or cannot be listed.');
  if (!entry.isFile()) throw new Refusal('It is not an ordinary file.');
  return entry.size;
}

/** The bytes of a file that a user named. */
export async function readInput(path: string): Promise<Buffer> {
  if ((await sizeOfInput(path)) > MAX_BYTES) throw new Refusal(TOO_LARGE);
  return readFile(path).catch(refuse);
}

/** What file managers leave in a folder. */
const CLUTTER = /^(\.DS_Store|\._.*|Thumbs\.db|desktop\.ini)$/i;

/**
 * The files at or under `path`, in order of name. A path that cannot be followed, or a named folder with
 * nothing in it, is given as it is, for `readInput` to refuse.
 */
export async function* filesUnder(path: string, ancestors: readonly string[] = []): AsyncGenerator<string> {
  const names = await readdir(path).catch(() => undefined);
  if (!names || (names.length === 0 && ancestors.length === 0)) {
    yield path;
    return;
  }
  const real = await realpath(path);
  if (ancestors.includes(real)) return; // A link back to a folder that is being listed.
  for (const name of names.filter((name) => !CLUTTER.test(name)).sort())
    yield* filesUnder(join(path, name), [...ancestors, real]);
}
