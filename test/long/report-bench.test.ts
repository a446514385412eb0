import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { startPeer } from '../../main/bench/peer.ts';
import { BUNDLED_CODING_PACK } from '../../main/locations.ts';
import { hilum } from '../hilum.ts';
import { scratch } from '../samples.ts';
import { noShared, shared } from '../shared.ts';
import { python } from './oracle.ts';

const { path, write } = scratch(afterAll);
const linesOf = (file) => readFileSync(file, 'utf8').trim().split('\n');
/** Only those in ASCII, since the peer leaves accents as they are. */
const some = (count) =>
  write(
    'reports.jsonl',
    linesOf(shared('pathology/validation.jsonl'))
      .filter((line) => /^[\0-~]*$/.test(JSON.parse(line).text))
      .slice(0, count)
      .join('\n'),
  );

test.skipIf(noShared)('bench times coding and training through every interface', async () => {
  const { code, lines } = await hilum('bench', '--json', '--rounds', '1', '--reports', some(100));
  const rows = (pattern) => lines.filter(({ work, hilum }) => pattern.test(work) && hilum > 0).length;
  const ways = [/hilum code/, /^Coding .* API/, /window/, /hilum train/, /^Fine-tuning/];
  expect([code, ...ways.map(rows)]).toEqual([0, 3, 3, 3, 3, 2]);
});

test.skipIf(noShared || !python).each([false, true])(
  'the PyTorch peer gives the same codes and confidences, with shortcuts: %s',
  async (shortcuts) => {
    const reports = some(90);
    const peer = await startPeer(python, 'coding');
    await peer.time({ pack: BUNDLED_CODING_PACK, reports, out: path(''), shortcuts }).finally(peer.stop);
    const theirs = linesOf(path('codes.jsonl')).map((line) => JSON.parse(line));
    const { lines } = await hilum('code', '--json', reports);
    expect(theirs).toHaveLength(lines.length);
    for (const [index, ours] of lines.entries())
      for (const field of ['site', 'histology']) {
        // Hilum halves a confidence that its rules doubt.
        const confidence =
          ours.reasons.length > 0 ? expect.any(Number) : expect.closeTo(ours[field].confidence, 4);
        expect(theirs[index][field]).toEqual({ code: ours[field].code, confidence });
      }
  },
);
