import { pictureObjection } from '../../models/cxr/likeness.ts';
import { createScreener, type Scores } from '../../models/cxr/screener.ts';
import type { Device } from '../../models/engine/program.ts';
import type { Pack } from '../../models/packs/pack.ts';
import { openImage, toSquare } from './picture.ts';
import { headerObjection } from './suitability.ts';

export type Judgement =
  | { readonly status: 'screened'; readonly scores: Scores }
  | { readonly status: 'not-screened'; readonly reason: string };

/** Throws a `Refusal` for a file that cannot be read. */
export type FileScreener = (bytes: Buffer) => Promise<Judgement>;

/** A picture enlarged more than this to fit the network has lost what the network looks for. */
const MOST_ENLARGEMENT = 2;

const notScreened = (reason: string): Judgement => ({ status: 'not-screened', reason });

export async function createFileScreener(pack: Pack, device: Device): Promise<FileScreener> {
  const score = await createScreener(pack, device);
  const { likeness } = pack;
  const { size } = pack.manifest.preprocessing;
  return async (bytes) => {
    const file = openImage(bytes);
    const ruledOut = headerObjection(file.header);
    if (ruledOut) return notScreened(ruledOut);
    const picture = await file.decode();
    if (Math.min(picture.width, picture.height) * MOST_ENLARGEMENT < size)
      return notScreened(`The picture is too small, at ${picture.width} × ${picture.height} pixels.`);
    const square = await toSquare(picture, size);
    const unlike = pictureObjection(likeness, square);
    return unlike ? notScreened(unlike) : { status: 'screened', scores: await score(square) };
  };
}
