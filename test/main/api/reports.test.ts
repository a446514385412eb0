import { cpSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { expect, onTestFinished, test } from 'vitest';
import { BUNDLED_CODING_PACK } from '../../../main/locations.ts';
import { sha256 } from '../../../models/packs/folder.ts';
import { ADA, BEA, BREAST, DUCTAL, jsonLines, KIDNEY } from '../../e2e/synthetic-reports.ts';
import { hilum, serve } from '../../hilum.ts';
import { scratch } from '../../samples.ts';

const TWO = jsonLines({ ...ADA, text: BREAST }, { ...BEA, text: KIDNEY });

async function start(files = scratch(onTestFinished), ...options) {
  const server = await serve(files.path('data'), ...options);
  onTestFinished(() => server.stop('SIGKILL'));
  const settled = () =>
    expect.poll(async () => (await server.get('/reports')).waiting, { timeout: 60_000 }).toBe(0);
  const ids = async () => (await server.get('/reports')).lines.map(({ id }) => id);
  return { ...server, files, settled, ids };
}

test('a file is kept byte for byte, and its reports are coded and explained', async () => {
  const server = await start();
  const file = `${TWO}not JSON\n`;
  const { first, ...intake } = await server.uploadReports(file);
  expect(intake).toMatchObject({ imported: 2, unread: [{ reason: expect.stringMatching(/Line 3/) }] });
  const hash = sha256(Buffer.from(file));
  expect(readFileSync(join(server.files.path('data'), 'files', hash.slice(0, 2), hash), 'utf8')).toBe(file);

  await server.settled();
  expect(await server.get(`/reports/${first}`)).toMatchObject({
    state: 'undecided',
    identity: ADA,
    result: { pack: expect.stringMatching(/@/), coding: { site: { code: 'C50' } } },
  });
  const { fields } = await server.get(`/reports/${first}/evidence`);
  expect(fields.site.map(({ start, end }) => BREAST.slice(start, end))).toContain('breast');
  expect(await server.post('/reports/pasted', { text: ' \n' })).toMatchObject({
    code: 422,
    error: expect.stringMatching(/empty/),
  });
  expect((await server.call('/reports/none')).status).toBe(404);
  expect(await server.stop()).toBe(0);
  expect(await server.log).not.toMatch(/Quillfeather|R100|carcinoma/);
});

test('every acknowledged report survives a kill, and is coded after the restart', async () => {
  const first = await start();
  await first.uploadReports(
    jsonLines(...range(120).map((n) => ({ ...ADA, reportNumber: `S${n}`, text: BREAST }))),
  );
  await first.stop('SIGKILL');
  const second = await start(first.files);
  await second.settled();
  expect((await second.get('/reports?limit=500')).lines.filter(({ coded }) => coded)).toHaveLength(120);
});

test('a damaged coding pack stops coding visibly, and loses nothing', async () => {
  const files = scratch(onTestFinished);
  cpSync(BUNDLED_CODING_PACK, files.path('pack'), { recursive: true });
  const server = await start(files, '--coding-model', files.path('pack'));
  files.write('pack/pack.json', 'damaged');
  await server.uploadReports(TWO);
  await expect
    .poll(() => server.get('/reports'), { timeout: 30_000 })
    .toMatchObject({ waiting: 2, fault: expect.any(String) });
  cpSync(BUNDLED_CODING_PACK, files.path('pack'), { recursive: true });
  await server.settled();
});

test('a wrong coding option is a wrong call', async () => {
  const { path } = scratch(onTestFinished);
  for (const option of [
    ['--coding-model', path('none')],
    ['--tables', path('none')],
    ['--accuracy', '97'],
  ])
    expect((await hilum('serve', '--data', path('data'), ...option)).code, option[0]).toBe(2);
});

test('an invalid or stale decision is refused with its cause', async () => {
  const server = await start();
  const { first: id } = await server.uploadReports(TWO);
  const recent = { diagnosedOn: '2018', grade: '' };
  for (const [change, cause] of [
    [{ histology: '1234' }, /1234 is not a valid histology/],
    [{ subsite: 'C34.1' }, /C34.1 is not within site C50/],
    [{ laterality: '' }, /needs its laterality/],
    [{ diagnosedOn: '2016-02-30' }, /not a date/],
    [{ diagnosedOn: '2916' }, /in the future/],
    [{ diagnosedOn: '1949-12' }, /before the date of birth/],
    [{ diagnosedOn: '2018' }, /From 2018/],
    [{ gradeClinical: '2' }, /2018 or later/],
    [{ ...recent, gradePathological: 'S' }, /S is not a pathological grade/],
  ])
    expect(await server.decide(id, 'reportable', [{ ...DUCTAL, ...change }])).toEqual({
      code: 422,
      error: expect.stringMatching(cause),
    });
  expect((await server.decide(id, 'reportable', [])).code).toBe(422);
  expect((await server.post(`/reports/${id}/undo`, { seen: { versions: 0, steps: 0 } })).code).toBe(409);
  expect(
    await server.decide(id, 'reportable', [{ ...DUCTAL, ...recent, gradePathological: '2' }]),
  ).toMatchObject({
    code: 200,
    state: 'reportable',
    steps: [{ number: 1 }],
  });
});

test('import works with no server, and export marks only what reached a file', async () => {
  const files = scratch(onTestFinished);
  const run = (...call) => hilum(...call, '--json', '--data', files.path('data'));
  const exportTo = (name, format, ...more) =>
    run('export', '--format', format, '--out', files.path(name), ...more);
  const read = (name) => readFileSync(files.path(name), 'utf8');
  expect(await run('import', files.write('two.jsonl', TWO), files.path('none.txt'))).toMatchObject({
    code: 1,
    lines: [
      { imported: 2, refused: [] },
      { imported: 0, refused: [{ reason: expect.stringMatching(/no such file/) }] },
    ],
  });

  const server = await start(files);
  expect(await run('import', files.path('two.jsonl'))).toMatchObject({ code: 0, lines: [{ repeated: 2 }] });
  const [ada, bea] = await server.ids();
  await server.decide(ada, 'reportable', [DUCTAL]);
  await server.decide(bea, 'reportable', [DUCTAL, DUCTAL], { birthDate: '' });

  expect((await exportTo('no/folder.csv', 'csv')).code).toBe(2);
  expect((await exportTo('corpus.jsonl', 'jsonl')).lines).toMatchObject([{ exported: 1 }]);
  expect(JSON.parse(read('corpus.jsonl'))).toMatchObject({
    text: BREAST,
    family_name: 'Quillfeather',
    subsite: 'C50.9',
    grade: '2',
  });
  expect(await exportTo('first.csv', 'csv')).toMatchObject({
    code: 1,
    lines: [{ exported: 1, incomplete: [{ title: 'Marrowby, Bea', missing: ['date of birth'] }] }],
  });
  expect(read('first.csv')).toContain('Quillfeather');
  expect(read('first.csv')).not.toContain('Marrowby');
  if (process.platform !== 'win32') expect(statSync(files.path('first.csv')).mode & 0o077).toBe(0);

  await server.decide(bea, 'reportable', [DUCTAL], { birthDate: '1960' });
  await server.stop();
  expect(await exportTo('first.csv', 'csv', '--all')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/exists/),
  });
  expect(await exportTo('second.xml', 'naaccr')).toMatchObject({ code: 0, lines: [{ exported: 1 }] });
  expect(read('second.xml')).toMatch(/<NaaccrData.*Marrowby/s);
  expect((await exportTo('third.csv', 'csv')).lines).toMatchObject([{ exported: 0 }]);
  expect(existsSync(files.path('third.csv'))).toBe(false);
  expect((await exportTo('all.csv', 'csv', '--all')).lines).toMatchObject([{ exported: 2 }]);
});
