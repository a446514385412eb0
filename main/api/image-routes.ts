// Images in, and pixels out.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { Hono } from 'hono';
import { z } from 'zod';
import { SAMPLE_IMAGE } from '../locations.ts';
import { receiveUpload } from '../screening/upload.ts';
import type { Services } from '../services.ts';
import { concerning } from '../store/actor.ts';
import { ByHash, bytesOf, checked, Upload } from './requests.ts';

const Frame = z.object({ frame: z.coerce.number().int().min(0).default(0) });
const Import = Upload.extend({ extra: z.stringbool().default(false) });

export const imageRoutes = ({ screening }: Services) =>
  new Hono()
    .get('/instances/:hash/pixels', checked('param', ByHash), async (context) => {
      const { width, height, grey } = await screening.display(context.req.valid('param').hash);
      return context.body(grey as Uint8Array<ArrayBuffer>, 200, {
        'Content-Type': 'application/octet-stream',
        'Image-Width': String(width),
        'Image-Height': String(height),
      });
    })

    .get('/instances/:hash/image', checked('param', ByHash), checked('query', Frame), async (context) => {
      const { hash } = context.req.valid('param');
      const { values, ...description } = await screening.show(hash, context.req.valid('query').frame);
      const bytes = new Uint8Array(values.buffer as ArrayBuffer, values.byteOffset, values.byteLength);
      return context.body(bytes, 200, {
        'Content-Type': 'application/octet-stream',
        'Image-Description': encodeURIComponent(JSON.stringify(description)),
      });
    })

    .post('/imports', checked('query', Import), async (context) => {
      const bytes = await bytesOf(context.req.raw);
      const answer = await receiveUpload(screening, bytes, context.req.valid('query'));
      const received = answer.status === 'archive' ? answer.files : [answer];
      concerning(received.flatMap((each) => ('study' in each ? [each.study] : [])));
      return context.json(answer, answer.status === 'refused' ? 422 : 200);
    })

    .post('/sample', async (context) => {
      const as = { fileName: basename(SAMPLE_IMAGE), bulk: false, sample: true };
      return context.json(await screening.receive(await readFile(SAMPLE_IMAGE), as));
    });
