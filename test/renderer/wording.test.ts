// The window can import no code from the main process, so what both must say alike is held alike here.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { discPath, isDirectoryFile } from '../../main/dicom/directory.ts';
import * as main from '../../main/wording.ts';
import { share } from '../../renderer/admin/monitoring/figures.ts';
import * as window from '../../renderer/wording.ts';
import { isDirectory, noteDisc } from '../../renderer/worklist/discs.ts';

test('a probability, a count and a finding read the same in the window as in a result', () => {
  for (let count = 0; count <= 10_000; count++)
    expect(window.percent(count / 10_000)).toBe(main.percent(count / 10_000));
  for (const count of [0, 1, 2, 1234])
    expect(window.counted(count, 'image')).toBe(main.counted(count, 'image'));
  expect(window.findingName('A_b_c')).toBe(main.spoken('A_b_c'));
});

test('the window finds the same files on a disc as the command line does', () => {
  const path = fc
    .tuple(
      fc.constantFrom('', 'a/', 'A/'),
      fc.constantFrom('im1', 'IM1', 'dicomdir', 'XDICOMDIR'),
      fc.constantFrom('', '.', ';1', '.;1', '.dcm'),
    )
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(path, path, (name, listed) => {
      expect(isDirectory(name)).toBe(isDirectoryFile(name));
      const missing = noteDisc([{ name }], 'DICOMDIR', [discPath(listed)]);
      expect(missing.length === 0).toBe(discPath(name) === discPath(listed));
    }),
  );
});

test('a share of a count is 0% or 100% only where it is exactly that', () => {
  expect([0, 1 / 2000, 199 / 200, 1].map(share)).toEqual(['0%', '<0.1%', '>99%', '100%']);
});
