import { expect, test } from 'vitest';
import { alternate } from '../../../main/bench/timing.ts';
import { SAMPLE_IMAGE } from '../../../main/locations.ts';
import { hilum } from '../../hilum.ts';

test('the sides take turns, and the warm-up does not count', async () => {
  let turns = '';
  const side = (name, time) => async (round) => {
    turns += name;
    return [round === 0 ? 1000 : time];
  };
  expect(await alternate('work', side('h', 2), side('p', 6), { shortcuts: side('s', 4), rounds: 1 })).toEqual(
    { work: 'work', unit: 'ms', hilum: 2, peer: 6, ratio: 3, shortcuts: { peer: 4, ratio: 2 } },
  );
  expect(turns).toBe('hpshps');
});

test('a Python that cannot run the peer is named', async () => {
  expect(await hilum('bench', '--python', 'no-such-python', SAMPLE_IMAGE)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no-such-python/),
  });
});
