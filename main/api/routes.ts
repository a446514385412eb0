import { once, type EventEmitter } from 'node:events';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { stream } from 'hono/streaming';
import { z } from 'zod';
import { SAMPLE_IMAGE } from '../locations.ts';
import type { Screening } from '../screening/service.ts';
import type { Database } from '../store/database.ts';
import { countRows, hasInstance, readStudies } from '../store/studies.ts';
import { Page, Upload, withinLimit } from './requests.ts';

/** However fast studies arrive, a window hears of it no more often than this. */
const EVENT_MILLISECONDS = 100;

export interface Services {
  readonly db: Database;
  readonly screening: Screening;
  /** Emits `change`. */
  readonly events: EventEmitter;
}

const ByHash = z.object({ hash: z.hash('sha256') });

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the inferred type is the client's contract
export const routes = ({ db, screening, events }: Services) =>
  new Hono()
    .get('/status', async (context) => {
      const { id, manifest } = screening.pack;
      return context.json({
        pack: { id, findings: manifest.findings.map(({ name }) => name), specificity: manifest.specificity },
        ...screening.health(),
        studies: await countRows(db, 'study'),
        waiting: await countRows(db, 'job'),
      });
    })

    .get('/studies', zValidator('query', Page), async (context) =>
      context.json(await readStudies(db, context.req.valid('query'))),
    )

    .get('/studies/:id', async (context) => {
      const study = (await readStudies(db, { id: context.req.param('id') })).at(0);
      return study ? context.json(study, 200) : context.json({ error: 'There is no such study.' }, 404);
    })

    .get('/instances/:hash/pixels', zValidator('param', ByHash), async (context) => {
      const { hash } = context.req.valid('param');
      if (!(await hasInstance(db, hash))) return context.json({ error: 'There is no such image.' }, 404);
      const shown = await screening.display(hash);
      if (shown.status === 'refused') return context.json({ error: shown.reason }, 422);
      const { width, height, grey } = shown.picture;
      return context.body(grey as Uint8Array<ArrayBuffer>, 200, {
        'Content-Type': 'application/octet-stream',
        'Image-Width': String(width),
        'Image-Height': String(height),
      });
    })

    .post('/imports', zValidator('query', Upload), withinLimit, async (context) => {
      const { name, bulk } = context.req.valid('query');
      const bytes = Buffer.from(await context.req.arrayBuffer());
      const received = await screening.receive(bytes, { fileName: name, bulk, sample: false });
      return context.json(received, received.status === 'refused' ? 422 : 200);
    })

    .post('/sample', async (context) => {
      const as = { fileName: basename(SAMPLE_IMAGE), bulk: false, sample: true };
      return context.json(await screening.receive(await readFile(SAMPLE_IMAGE), as));
    })

    // A line at once, and another after anything changes. It says only that: the window then asks for what it shows.
    .get('/events', (context) =>
      stream(context, async (lines) => {
        const closed = new AbortController();
        lines.onAbort(() => {
          closed.abort();
        });
        while (!lines.aborted) {
          const changed = once(events, 'change', { signal: closed.signal }).catch(() => undefined);
          await lines.writeln('{"event":"change"}');
          await Promise.all([changed, lines.sleep(EVENT_MILLISECONDS)]);
        }
      }),
    );

export type Api = ReturnType<typeof routes>;
