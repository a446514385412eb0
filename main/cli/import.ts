import { basename } from 'node:path';
import { parseResponse } from 'hono/client';
import { refused } from '../refusal.ts';
import { filesUnder, readInput } from '../screening/files.ts';
import { Exit, print } from './output.ts';
import { withOwner, type FolderOptions } from './owner.ts';

export const importCommand = (paths: readonly string[], options: FolderOptions): Promise<void> =>
  withOwner(options, async (api) => {
    for (const path of paths)
      for await (const file of filesUnder(path)) {
        const body = await readInput(file).catch(refused);
        const query = { name: basename(file), bulk: 'true' };
        const { imported, revised, repeated, unread } =
          'reason' in body
            ? { imported: 0, revised: 0, repeated: 0, unread: [{ id: query.name, reason: body.reason }] }
            : await parseResponse(api.reports.imports.$post({ query }, { init: { body } }));
        const counts = `${file}: ${imported} imported, ${revised} revised, ${repeated} already here, ${unread.length} refused`;
        print(
          options,
          { file, imported, revised, repeated, refused: unread },
          [counts, ...unread.map(({ id, reason }) => `  ${id}: ${reason}`)].join('\n'),
        );
        if (unread.length > 0) process.exitCode = Exit.refused;
      }
  });
