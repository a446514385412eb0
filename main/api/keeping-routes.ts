// Backups, retention, and deleting a patient. No request names a path, and none carries a key.
import { finished, Readable } from 'node:stream';
import { Hono } from 'hono';
import { z } from 'zod';
import type { Admitted } from '../access/door.ts';
import { findExpired } from '../keeping/retention.ts';
import { Retention } from '../keeping/settings.ts';
import type { Services } from '../services.ts';
import { findPatients } from '../store/deletions/patients.ts';
import { checked } from './requests.ts';

const Rule = z.object({
  days: z.coerce.number().pipe(Retention.shape.days.unwrap()).optional(),
  gigabytes: z.coerce.number().pipe(Retention.shape.gigabytes.unwrap()).optional(),
});
const Search = z.strictObject({
  search: z.string().trim().min(1).max(200),
  exact: z.boolean().default(false),
});
const Deletion = z.strictObject({ records: z.array(z.uuid()).min(1) });

export function keepingRoutes({ db, folder, keeper, tuning }: Services) {
  return (
    new Hono<Admitted>()
      .get('/backups', async (context) => context.json(await keeper.backups.state()))

      .post('/backups', async (context) => {
        void keeper.backups.save();
        return context.json(await keeper.backups.state());
      })

      .post('/backups/archive', async (context) => {
        const archive = await keeper.backups.stream();
        // However the answer ends, sent or not, the next backup must not wait for this one.
        finished(context.env.outgoing, () => archive.destroy());
        return context.body(Readable.toWeb(archive) as ReadableStream, 200, {
          'Content-Type': 'application/gzip',
        });
      })

      .delete('/backups/running', async (context) => {
        await keeper.backups.cancel();
        return context.json(await keeper.backups.state());
      })

      // What a rule would delete now. It deletes nothing.
      .get('/retention', checked('query', Rule), async (context) => {
        const { studies, reports, ...bytes } = await findExpired(folder, context.req.valid('query'));
        return context.json({ studies: studies.length, reports: reports.length, ...bytes });
      })

      // Not a GET, so that no name is in an address.
      .post('/patients/search', checked('json', Search), async (context) => {
        const { search, exact } = context.req.valid('json');
        return context.json(await findPatients(db, search, exact));
      })

      .post('/patients/deletions', checked('json', Deletion), async (context) =>
        context.json(await tuning.atRest(() => keeper.deletePatient(context.req.valid('json').records))),
      )
  );
}
