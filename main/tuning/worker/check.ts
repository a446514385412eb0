import { readFile } from 'node:fs/promises';
import { createScreener } from '../../../models/cxr/screener.ts';
import { readCodingPack } from '../../../models/packs/coding-pack.ts';
import { readPack } from '../../../models/packs/pack.ts';
import { createCoder } from '../../../models/text/coder.ts';
import { DEFAULT_TARGET, FIELDS } from '../../../models/text/fields.ts';
import { readTables } from '../../coding/tables.ts';
import { SAMPLE_IMAGE } from '../../locations.ts';
import { openImage, toSquare } from '../../screening/picture.ts';
import type { PackPlace } from '../job.ts';
import { loaded } from './loaded.ts';

const SAMPLE_REPORT = 'Left breast, excision: invasive ductal carcinoma, grade 2.';

/** Checksums cannot tell whether the weights fit the manifest. Running them does. */
export async function checkPack(place: PackPlace): Promise<void> {
  if (place.task === 'cxr') {
    const pack = await loaded(place, readPack);
    const picture = await openImage(await readFile(SAMPLE_IMAGE)).decode();
    await (
      await createScreener(pack, 'cpu')
    )(await toSquare(picture, pack.manifest.preprocessing.size));
    return;
  }
  const { manifest, network } = await loaded(place, readCodingPack);
  const coding = createCoder(manifest, network, await readTables(), DEFAULT_TARGET).code(SAMPLE_REPORT);
  if (!FIELDS.every((field) => Number.isFinite(coding[field].confidence)))
    throw new Error('The model gave a confidence that is not a number.');
}
