// The worklist, and what readers and admins decide about a study.
import { once } from 'node:events';
import { Hono } from 'hono';
import { z } from 'zod';
import { shownNames } from '../../models/cxr/shown.ts';
import type { Services } from '../services.ts';
import { concerning } from '../store/actor.ts';
import { decide, existingStudy, reassign, sign } from '../store/studies/decisions.ts';
import { readComparisons, readNewest } from '../store/studies/read.ts';
import type { Study } from '../store/studies/study.ts';
import { readWorklist, Selection } from '../triage/worklist.ts';
import { checked, Page } from './requests.ts';

const MOST_FINDINGS = 200;

/** PS3.5 §6.2, LO and PN: these go into DICOM results. */
const line = z
  .string()
  .trim()
  .max(64)
  .regex(/^[^\\\p{Cc}]*$/u, 'It cannot hold a backslash or a line break');

const SignedForm = z.object({
  instances: z.array(z.hash('sha256')),
  replaces: z.string().nullable().default(null),
  reassignment: z.string().nullable().optional(),
  judgements: z
    .record(line.min(1), z.enum(['present', 'absent']))
    .refine((all) => Object.keys(all).length <= MOST_FINDINGS, `At most ${MOST_FINDINGS} findings`)
    .default({}),
  othersAbsent: z.boolean().default(false),
});

const Identity = z.object({
  patientId: line.min(1),
  issuer: line.default(''),
  patientName: line.min(1),
  birthDate: z.iso.date().or(z.literal('')).default(''),
  sex: z.enum(['M', 'F', 'O', '']).default(''),
});

const Mark = z.object({ kind: z.enum(['flag', 'unflag', 'reopen']) });

export function studyRoutes({ db, screening, settings, events, onChange }: Services) {
  const announced = (decided: Promise<Study>): Promise<Study> => decided.finally(onChange);
  return (
    new Hono()
      .get('/worklist', checked('query', Page.extend(Selection.shape)), async (context) =>
        context.json(await readWorklist(db, context.req.valid('query'), settings.current().triage)),
      )

      .get('/studies', checked('query', Page), async (context) =>
        context.json(await readNewest(db, context.req.valid('query'))),
      )

      .get('/studies/:id', async (context) => context.json(await existingStudy(db, context.req.param('id'))))

      // Spares a client from polling, which takes a core from the model.
      .get('/studies/:id/screening', async (context) => {
        const [answered, id] = [new AbortController(), context.req.param('id')];
        const signal = AbortSignal.any([context.req.raw.signal, answered.signal]);
        try {
          for (;;) {
            const changed = once(events, 'change', { signal }).catch(() => undefined);
            const waiting = (await existingStudy(db, id)).instances.some(
              ({ status }) => status === 'waiting',
            );
            const { fault } = screening.health();
            if (!waiting || fault !== null || signal.aborted) return context.json({ waiting, fault });
            await changed;
          }
        } finally {
          answered.abort();
        }
      })

      .get('/studies/:id/comparisons', async (context) => {
        const others = await readComparisons(db, (await existingStudy(db, context.req.param('id'))).id);
        concerning(others.map(({ id }) => id));
        return context.json(others);
      })

      .post('/studies/:id/signature', checked('json', SignedForm), async (context) => {
        const offered = shownNames(screening.pack.manifest);
        return context.json(
          await announced(sign(db, context.req.param('id'), context.req.valid('json'), offered)),
        );
      })

      .post('/studies/:id/marks', checked('json', Mark), async (context) =>
        context.json(await announced(decide(db, context.req.param('id'), () => context.req.valid('json')))),
      )

      .put('/studies/:id/patient', checked('json', Identity), async (context) =>
        context.json(await announced(reassign(db, context.req.param('id'), context.req.valid('json')))),
      )

      .put('/studies/:id/rejection', checked('json', z.object({ reason: line.min(1) })), async (context) => {
        const rejection = { kind: 'reject', ...context.req.valid('json') } as const;
        return context.json(await announced(decide(db, context.req.param('id'), () => rejection)));
      })

      .delete('/studies/:id/rejection', async (context) =>
        context.json(await announced(decide(db, context.req.param('id'), () => ({ kind: 'restore' })))),
      )
  );
}
