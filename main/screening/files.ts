import { access, constants, open, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { MAX_BYTES, messageOf, Refusal, TOO_LARGE, type Refused } from '../refusal.ts';

/** A file's path, the bytes of one that was in an archive, or why it cannot be had. */
export type Source = string | Uint8Array | Refused;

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

/** The bytes of a file that a user named. A worker, which may block, can `read` in under half the time. */
export async function readInput(
  source: Source,
  read: (path: string) => Buffer | Promise<Buffer> = readFile,
): Promise<Buffer> {
  if (source instanceof Uint8Array) return Buffer.from(source.buffer, source.byteOffset, source.length);
  if (typeof source !== 'string') throw new Refusal(source.reason);
  if ((await sizeOfInput(source)) > MAX_BYTES) throw new Refusal(TOO_LARGE);
  return Promise.resolve(source).then(read).catch(refuse);
}

const SIGNATURE_BYTES = 256;

/** Enough of a file to tell its format. */
export async function startOfInput(source: Source): Promise<Buffer> {
  if (typeof source !== 'string') return readInput(source);
  await sizeOfInput(source);
  const file = await open(source).catch(refuse);
  const { buffer, bytesRead } = await file
    .read(Buffer.alloc(SIGNATURE_BYTES))
    .catch(refuse)
    .finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}

/** What file managers leave in a folder. */
export const isClutter = (path: string): boolean =>
  /(^|\/)(\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini)$/i.test(path);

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
  for (const name of names.filter((name) => !isClutter(name)).sort())
    yield* filesUnder(join(path, name), [...ancestors, real]);
}
