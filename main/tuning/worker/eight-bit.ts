import { withEightBits } from '../../../models/cxr/eight-bit/calibrate.ts';
import { seeded, shuffled } from '../../../models/engine/random.ts';
import type { Pack } from '../../../models/packs/pack.ts';
import type { Bench, Cases, Images } from './images.ts';

const IMAGES = 128;

/** Changed trunks need new ranges to screen as fast as `live`'s, whose records say where to start looking. */
export async function withNewRanges(
  pack: Pack,
  live: Pack,
  cases: Cases,
  { pixelsOf }: Images,
  { report }: Bench,
): Promise<Pack> {
  const squares = shuffled(
    cases.flatMap(({ images }) => images),
    seeded('ranges'),
  )
    .slice(0, IMAGES)
    .map((image) => () => pixelsOf(image));
  const trunks = pack.trunks.map((trunk, index) => ({ ...trunk, eightBit: live.trunks[index].eightBit }));
  return { ...pack, trunks: await withEightBits({ ...pack, trunks }, squares, report) };
}
