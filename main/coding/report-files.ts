import { createReadStream } from 'node:fs';
import { messageOf } from '../refusal.ts';
import { sizeOfInput } from '../screening/files.ts';
import { readReports } from './intake/read.ts';
import type { Report, Unread } from './report.ts';

/** The reports in a file that a user named, streamed. `onProgress` hears of it in kilobytes. */
export async function* reportsAt(
  path: string,
  onProgress?: (done: number, total: number) => void,
): AsyncGenerator<Report | Unread> {
  const size = await sizeOfInput(path).catch((error: unknown): Unread => ({
    id: path,
    reason: messageOf(error),
  }));
  if (typeof size !== 'number') {
    yield size;
    return;
  }
  const total = Math.ceil(size / 1000);
  async function* chunks(): AsyncGenerator<Uint8Array> {
    const stream = createReadStream(path, { highWaterMark: 2 ** 20 });
    let read = 0;
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      yield chunk;
      onProgress?.(Math.ceil((read += chunk.length) / 1000), total);
    }
  }
  yield* readReports(chunks(), path);
}
