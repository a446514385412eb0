// What the routes' requests have in common.
import { zValidator } from '@hono/zod-validator';
import type { ValidationTargets } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';

/** Lets through only a request whose `part` fits `schema`, and tells any other what is wrong with it. */
export const checked = <Part extends keyof ValidationTargets, Schema extends z.ZodType>(
  part: Part,
  schema: Schema,
) =>
  zValidator(part, schema, (result) => {
    if (!result.success) throw new HTTPException(400, { message: z.prettifyError(result.error) });
  });

export const ByHash = z.object({ hash: z.hash('sha256') });

export const Page = z.object({
  limit: z.coerce.number().int().min(1).max(500).default(100),
  offset: z.coerce.number().int().min(0).default(0),
});

export const Upload = z.object({ name: z.string().min(1).max(1024), bulk: z.stringbool().default(false) });

/** An upload's bytes. `arrayBuffer` would copy them twice more, which takes as long as screening them. */
export async function bytesOf(request: Request): Promise<Buffer> {
  // The door has held this to its limit, and Node holds the body to it.
  const length = Number(request.headers.get('content-length'));
  if (!length || !request.body) return Buffer.from(await request.arrayBuffer());
  const bytes = Buffer.alloc(length);
  let filled = 0;
  for await (const chunk of request.body as AsyncIterable<Uint8Array>) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  if (filled < length) throw new HTTPException(400, { message: 'The upload was cut short.' });
  return bytes;
}

/** A fault breaks the connection. Hono's own `stream` would end it as if the file were whole. */
export const streamOf = (chunks: AsyncGenerator<Buffer, void>) =>
  new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
