import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { range } from 'd3-array';
import { afterAll, describe, expect, test } from 'vitest';
import { BUNDLED_CODING_PACK } from '../../../main/locations.ts';
import { readCodingPack } from '../../../models/packs/coding-pack.ts';
import { FIELDS } from '../../../models/text/fields.ts';
import { hilum, start } from '../../hilum.ts';
import { IN_SCOPE } from '../../models/text/synthetic-cases.ts';
import { scratch } from '../../samples.ts';

const { path, write } = scratch(afterAll);
const jsonl = (name, records) => write(name, records.map((record) => JSON.stringify(record)).join('\n'));

/** Synthetic. Every report names the same planted patient, and one in three has only its site. */
const corpus = (count, kinds) =>
  range(count).map((index) => {
    const [organ, subsite, cancer, histology] = kinds[index % kinds.length];
    const side = Math.floor(index / kinds.length) % 2;
    const text = `Patient Zebedee Quillfeather. ${organ}, ${side ? 'left' : 'right'}, resection: ${cancer}. ${index === 0 ? 'Seen by Oddname.' : ''}`;
    const labels = index % 3 === 1 ? {} : { subsite, laterality: String(side + 1), histology, behavior: '3' };
    return {
      id: `r${index}`,
      text,
      ...(index === 5 && { family_name: 'Quillfeather', given_name: 'Zebedee' }),
      site: subsite.slice(0, 3),
      ...labels,
    };
  });
const KINDS = [
  ['Kidney', 'C64.9', 'clear cell carcinoma', '8310'],
  ['Breast', 'C50.9', 'invasive ductal carcinoma', '8500'],
];
const training = jsonl('train.jsonl', corpus(400, KINDS));
const train = (out, ...options) => [
  'train',
  'reports',
  training,
  '--json',
  '--out',
  path(out),
  '--set',
  'dimensions=16',
  'synthetic=200',
  'rate=0.02',
  ...options,
];

describe('hilum code', () => {
  test('gives six fields for each report, in order, and goes on past a bad one', async () => {
    const records = range(150).map((index) => ({
      id: `r${index}`,
      text: index === 70 ? ' ' : IN_SCOPE[index % 6][2],
    }));
    const { code, lines } = await hilum(
      'code',
      '--json',
      jsonl('many.jsonl', records),
      write('one.txt', IN_SCOPE[0][2]),
      path('lost.txt'),
    );
    expect(code).toBe(1);
    expect(lines.map(({ id, site, status }) => [id, site?.code ?? status])).toEqual([
      ...records.map(({ id }, index) => [id, index === 70 ? 'refused' : IN_SCOPE[index % 6][0]]),
      [path('one.txt'), 'C50'],
      [path('lost.txt'), 'refused'],
    ]);
    for (const field of FIELDS)
      expect(lines[0][field]).toMatchObject({
        code: expect.any(String),
        confidence: expect.any(Number),
        review: expect.any(Boolean),
      });
  });

  test('names an ambiguous date, and codes the report all the same', async () => {
    const { code, stdout } = await hilum(
      'code',
      jsonl('date.jsonl', [{ id: 'a', text: IN_SCOPE[2][2], birth_date: '01/02/1950' }]),
    );
    expect([code, stdout]).toEqual([0, expect.stringMatching(/C64\.9[^]*Line 1: .*date/i)]);
  });

  test('refuses a screening pack', async () => {
    expect(await hilum('code', training, '--model', `${BUNDLED_CODING_PACK}/../chest`)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/not a pack for coding/),
    });
  });
});

describe('hilum train reports', () => {
  test.each([
    ['max', []],
    ['paper', ['distance=10', 'readout=sum', 'rate=0.005']],
  ])(
    'learns with the %s readout, from reports with missing labels, and keeps out names',
    async (out, settings) => {
      expect((await hilum(...train(out, ...settings))).code).toBe(0);
      const { lines } = await hilum(
        'evaluate',
        '--json',
        '--model',
        path(out),
        '--reports',
        jsonl('test.jsonl', corpus(12, KINDS)),
      );
      for (const field of ['site', 'subsite', 'laterality', 'histology'])
        expect(lines[0].fields[field].microF1, field).toBe(1);
      const manifest = readFileSync(path(`${out}/pack.json`), 'utf8');
      expect(manifest).toContain('"resection"');
      expect(manifest).not.toMatch(/quillfeather|zebedee|oddname/i);
    },
  );

  test('a single task has one head, and fixed embeddings stay as word2vec gave them', async () => {
    const vector = range(16).map((k) => k / 16);
    const vectors = write('vectors.txt', `2 16\nKidney ${vector.join(' ')}\nother ${vector.join(' ')}\n`);
    expect(
      (await hilum(...train('single', 'task=site', 'embeddings=fixed'), '--word2vec', vectors)).code,
    ).toBe(0);
    const { manifest, network } = await readCodingPack(path('single'));
    const at = 16 * (manifest.vocabulary.indexOf('kidney') + 1);
    expect([
      manifest.heads.map(({ name }) => name),
      [...network.tables.embeddings.subarray(at, at + 16)],
    ]).toEqual([['site'], vector]);
    const { lines } = await hilum('code', '--json', '--model', path('single'), training);
    expect(lines[0]).toMatchObject({ site: { code: 'C64' }, histology: { code: null, review: true } });
  });

  test('a killed run resumes to the same weights', async () => {
    const call = (out) => [...train(out, 'epochs=60'), '--threads', '1', '--checkpoint', '0'];
    const child = start(...call('broken'));
    await expect
      .poll(() => existsSync(path('broken.partial/checkpoint.safetensors')), { timeout: 60_000, interval: 5 })
      .toBe(true);
    child.kill('SIGKILL');
    await once(child, 'exit');
    const [resumed] = await Promise.all([hilum(...call('broken')), hilum(...call('whole'))]);
    expect(Number(/Training: (\d+) of/.exec(resumed.stderr)[1])).toBeGreaterThan(32);
    const [broken, whole] = await Promise.all(['broken', 'whole'].map((out) => readCodingPack(path(out))));
    expect(broken.manifest.weights).toEqual(whole.manifest.weights);
  });

  test('fine-tuning learns new words and codes, keeps the old ones, and adds no name', async () => {
    const own = jsonl(
      'own.jsonl',
      corpus(200, [...KINDS, ['Ureter', 'C66.9', 'plasmacytoidlike urothelial carcinoma', '8122']]),
    );
    expect(
      (await hilum('train', 'reports', own, '--start', BUNDLED_CODING_PACK, '--out', path('tuned'))).code,
    ).toBe(0);
    const { manifest } = await readCodingPack(path('tuned'));
    expect(
      manifest.vocabulary.filter((word) => /plasmacytoidlike|quillfeather|zebedee|^glioblastoma$/.test(word)),
    ).toEqual(['glioblastoma', 'plasmacytoidlike']);
    const texts = [
      'Ureter, left, resection: plasmacytoidlike urothelial carcinoma.',
      IN_SCOPE[4][2],
      IN_SCOPE[1][2],
    ];
    const { lines } = await hilum(
      'code',
      '--json',
      '--model',
      path('tuned'),
      jsonl(
        'new.jsonl',
        texts.map((text, id) => ({ id, text })),
      ),
    );
    expect(lines.map(({ site, histology }) => [site.code, histology.code])).toEqual([
      ['C66', '8122'],
      ['C71', '9440'],
      ['C73', '8260'],
    ]);
  });

  test('a patient in both files is refused', async () => {
    expect(await hilum(...train('leak'), '--validation', training)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/in the validation file too/),
    });
  });
});

test('bench times an epoch on generated reports, and says that no GPU ran it', async () => {
  const { lines } = await hilum('bench', '--json', '--generated', '300', '--as-text');
  expect(lines.map(({ unit, hilum }) => [unit, hilum > 0])).toEqual([
    ['s', true],
    ['s', true],
    ['MB', true],
  ]);
  expect(lines[1].work).toMatch(/One epoch on .* CPU cores and no GPU/);
});
