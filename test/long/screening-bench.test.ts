import { expect, test } from 'vitest';
import { SAMPLE_IMAGE } from '../../main/locations.ts';
import { hilum } from '../hilum.ts';

test('bench measures every row, and claims no ratio without a peer', async () => {
  const call = ['--json', '--device', 'cpu', '--files', '4', '--rounds', '1', SAMPLE_IMAGE];
  const { code, lines, stderr } = await hilum('bench', ...call);
  const rows = {
    'fused findings': 4,
    API: 4,
    'cold start': 5,
    memory: 5,
    window: /cannot be timed/.test(stderr) ? 0 : 4,
  };
  const counts = Object.keys(rows).map((row) => [row, lines.filter(({ work }) => work.includes(row)).length]);
  expect([code, Object.fromEntries(counts)]).toEqual([0, rows]);
  expect(lines.filter(({ hilum, ratio }) => hilum === 0 || ratio !== undefined)).toEqual([]);
});
