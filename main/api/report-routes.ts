import { Hono } from 'hono';
import { z } from 'zod';
import { advise, codeBook } from '../coding/code-book.ts';
import { checkDecision, VERDICTS } from '../coding/decision.ts';
import { prepareExport } from '../coding/outbox.ts';
import type { Services } from '../services.ts';
import { concerning } from '../store/actor.ts';
import { recordDecision, recordExport } from '../store/reports/decisions.ts';
import { readReport } from '../store/reports/history.ts';
import { readLines, VIEWS } from '../store/reports/summaries.ts';
import { countRows } from '../store/count.ts';
import { bytesOf, checked, Page, Upload } from './requests.ts';

const MAX_TUMOURS = 9;
const NO_REPORT = { error: 'There is no such report.' };

const item = z.string().trim().max(1000);
const Filter = Page.extend({
  view: z.enum(VIEWS).default('all'),
  search: item.default(''),
  site: item.default(''),
});
const Identity = z.object({
  familyName: item,
  givenName: item,
  birthDate: item,
  sex: z.string().regex(/^[MF]?$/),
  recordNumber: item,
  facility: item,
  reportNumber: item,
  collectedOn: item,
  reportedOn: item,
});
const Codes = z.object({ subsite: item, laterality: item, histology: item, behavior: item });
const Tumour = Codes.extend({
  site: item,
  grade: item,
  gradeClinical: item,
  gradePathological: item,
  diagnosedOn: item,
});
const Undo = z.object({ seen: z.object({ versions: z.int(), steps: z.int() }) });
const Decision = Undo.extend({
  verdict: z.enum(VERDICTS),
  form: z.object({ identity: Identity, tumours: z.array(Tumour).max(MAX_TUMOURS).readonly() }),
});
const Export = z.object({ format: z.enum(['csv', 'naaccr', 'jsonl']), all: z.boolean().default(false) });
const Receipt = z.object({
  format: Export.shape.format,
  records: z.array(z.object({ id: z.string(), decision: z.int().min(1) })).readonly(),
});

export const reportRoutes = ({ db, registry }: Services) =>
  new Hono()
    .get('/codes', (context) => context.json(codeBook(registry.tables)))

    .get('/codes/advice', checked('query', Codes), (context) =>
      context.json(advise(registry.tables, context.req.valid('query'))),
    )

    .get('/reports', checked('query', Filter), async (context) =>
      context.json({
        ...(await readLines(db, context.req.valid('query'))),
        stored: await countRows(db, 'report'),
        waiting: await countRows(db, 'report_job'),
        fault: registry.fault(),
      }),
    )

    .post('/reports/imports', checked('query', Upload), async (context) => {
      const { name, bulk } = context.req.valid('query');
      return context.json(await registry.receive(await bytesOf(context.req.raw), name, bulk));
    })

    .post('/reports/pasted', checked('json', z.object({ text: z.string() })), async (context) => {
      const arrived = await registry.paste(context.req.valid('json').text);
      concerning([arrived.id]);
      return context.json(arrived);
    })

    .get('/reports/:id', async (context) => {
      const report = await readReport(db, context.req.param('id'));
      return report ? context.json(report, 200) : context.json(NO_REPORT, 404);
    })

    .get('/reports/:id/evidence', async (context) => {
      const report = await readReport(db, context.req.param('id'));
      if (!report) return context.json(NO_REPORT, 404);
      return context.json({ version: report.versions.length, fields: await registry.explain(report) }, 200);
    })

    .post('/reports/:id/decisions', checked('json', Decision), async (context) => {
      const { seen, verdict, form } = context.req.valid('json');
      checkDecision(verdict, form, registry.tables);
      const report = await recordDecision(db, context.req.param('id'), seen, { verdict, form });
      registry.announce();
      return context.json(report);
    })

    .post('/reports/:id/undo', checked('json', Undo), async (context) => {
      const { seen } = context.req.valid('json');
      const report = await recordDecision(db, context.req.param('id'), seen, { verdict: 'undo' });
      registry.announce();
      return context.json(report);
    })

    .post('/exports', checked('json', Export), async (context) => {
      const { format, all } = context.req.valid('json');
      return context.json(await prepareExport(db, format, all));
    })

    .post('/exports/receipts', checked('json', Receipt), async (context) => {
      const { format, records } = context.req.valid('json');
      await recordExport(db, format, records);
      registry.announce();
      return context.json({ marked: records.length });
    });
