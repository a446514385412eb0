// What requests about studies and about reports have in common.
import { bodyLimit } from 'hono/body-limit';
import { z } from 'zod';
import { MAX_BYTES, TOO_LARGE } from '../refusal.ts';

export const Page = z.object({
  limit: z.coerce.number().int().min(1).max(500).default(100),
  offset: z.coerce.number().int().min(0).default(0),
});

export const Upload = z.object({ name: z.string().min(1).max(1024), bulk: z.stringbool().default(false) });

export const withinLimit = bodyLimit({
  maxSize: MAX_BYTES,
  onError: (context) => context.json({ status: 'refused', reason: TOO_LARGE }, 413),
});
