import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DECODING_THREADS, shareCores } from '../../../main/screening/cores.ts';

/** Takes files through both steps, in any order of events, and gives what ran together. */
async function crowds(device, scheduler, failing) {
  const [cores, running, seen] = [shareCores(device), { decode: 0, pass: 0 }, []];
  const step = (kind, fails) =>
    cores[kind](async () => {
      running[kind]++;
      seen.push({ ...running });
      await scheduler.schedule(Promise.resolve());
      running[kind]--;
      if (fails === kind) throw new Error(kind);
    });
  const outcomes = failing.map((fails) =>
    scheduler
      .schedule(Promise.resolve())
      .then(() => step('decode', fails))
      .then(() => step('pass', fails))
      .then(
        () => null,
        ({ message }) => message,
      ),
  );
  expect(await scheduler.waitFor(Promise.all(outcomes))).toEqual(failing);
  return seen;
}

const files = fc.array(fc.constantFrom(null, null, 'decode', 'pass'), { minLength: 1, maxLength: 12 });

test('on the CPU a pass runs alone, and every file gets its turns whichever others fail', () =>
  fc.assert(
    fc.asyncProperty(fc.scheduler(), files, async (scheduler, failing) => {
      for (const { decode, pass } of await crowds('cpu', scheduler, failing))
        expect(pass === 0 ? decode <= DECODING_THREADS : pass === 1 && decode === 0).toBe(true);
    }),
  ));

test('beside a GPU, decoding goes on during a pass', async () => {
  const cores = shareCores('gpu');
  expect(await cores.pass(() => cores.decode(async () => 'decoded'))).toBe('decoded');
});
