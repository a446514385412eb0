// The worker process that codes reports.
import { readCodingPack } from '../../models/packs/coding-pack.ts';
import { createCoder, type ReportCoder } from '../../models/text/coder.ts';
import { readTables } from '../coding/tables.ts';
import { answer } from './answer.ts';

let loaded: ReportCoder | undefined;

function coder(): ReportCoder {
  if (!loaded) throw new Error('No pack is loaded.');
  return loaded;
}

answer<'loadCoder' | 'code' | 'explain'>({
  async loadCoder({ pack: folder, id, tables, target }) {
    const [pack, codeTables] = await Promise.all([readCodingPack(folder), readTables(tables)]);
    if (pack.id !== id) throw new Error(`The pack in ${folder} has changed. Start Hilum again.`);
    loaded = createCoder(pack.manifest, pack.network, codeTables, target);
    return null;
  },
  code: (texts) => texts.map((text) => coder().code(text)),
  explain: (text) => coder().explain(text),
});
