// From a file's bytes to the model's input, unless the model cannot judge it.
import { middleSquare } from '../../models/cxr/architectures/torchxrayvision.ts';
import type { Preprocessing } from '../../models/cxr/recipe.ts';
import { onFixedScale, scaled, type Square } from '../../models/cxr/standardise.ts';
import type { NdArray } from '../../models/engine/arrays.ts';
import { createGate, type Verdict } from '../../models/gate/gate.ts';
import { readGatePack } from '../../models/packs/gate-pack.ts';
import type { Pack } from '../../models/packs/pack.ts';
import { BUNDLED_GATE } from '../locations.ts';
import { openImage, toSquare, type Picture } from './picture.ts';
import { headerObjection } from './suitability.ts';

export interface NotScreened {
  readonly status: 'not-screened';
  readonly reason: string;
}

export interface Admitted {
  readonly status: 'admitted';
  readonly square: Square;
  /** For a pack from TorchXRayVision: `square` before it was rounded, and the size of the picture that it is the middle of. */
  readonly middle?: { readonly levels: Float32Array; readonly width: number; readonly height: number };
}

/** As the networks take it. */
export const imageOf = ({ square, middle }: Admitted, preprocessing: Preprocessing): NdArray =>
  middle ? onFixedScale(middle.levels, 'torchxrayvision') : scaled(square, preprocessing);

/** Throws a `Refusal` for a file that cannot be read. */
export type Admit = (bytes: Buffer) => Promise<Admitted | NotScreened>;

/** A picture enlarged more than this to fit the network has lost what the network looks for. */
const MOST_ENLARGEMENT = 2;

/** A 35 × 43 cm plate is 1.2 and a capture of a wide screen 1.78, but half of a square is 2. */
const MOST_ELONGATION = 1.8;

const REASONS: Record<Exclude<Verdict, 'chest'>, string> = {
  blank: 'The picture is blank.',
  turned: 'The picture looks like a chest radiograph that is turned on its side or upside down.',
  inverted: 'The picture looks like a chest radiograph that is inverted, with dark bones.',
  part: 'The picture does not look like a whole chest from the front: it may show only part of one.',
  other: 'The picture does not look like a frontal chest radiograph.',
};

const notScreened = (reason: string): NotScreened => ({ status: 'not-screened', reason });

/** The gate sees a picture only once it is square, so its shape is judged here. */
function shapeObjection({ width, height, aspect = 1 }: Picture, size: number): string | null {
  if (Math.min(width, height) * MOST_ENLARGEMENT < size)
    return `The picture is too small, at ${width} × ${height} pixels.`;
  const tall = height * aspect;
  if (Math.max(width, tall) > Math.min(width, tall) * MOST_ELONGATION)
    return `The picture is too long and narrow for a whole chest, at ${width} × ${height} pixels.`;
  return null;
}

export async function createAdmission({ manifest }: Pack): Promise<Admit> {
  const { size, scaling } = manifest.preprocessing;
  // That library neither squeezes nor stretches a picture.
  const cropped = scaling === 'torchxrayvision';
  const gate = await createGate((await readGatePack(BUNDLED_GATE)).weights);
  return async (bytes) => {
    const file = openImage(bytes);
    const ruledOut = headerObjection(file.header);
    if (ruledOut) return notScreened(ruledOut);
    const picture = await file.decode(cropped ? undefined : size);
    const misshapen = shapeObjection(picture, size);
    if (misshapen) return notScreened(misshapen);
    const square = await toSquare(picture, size);
    const verdict = await gate.run(square);
    if (verdict !== 'chest') return notScreened(REASONS[verdict]);
    if (!cropped) return { status: 'admitted', square };
    const middle = { levels: middleSquare(picture, size), width: picture.width, height: picture.height };
    return { status: 'admitted', square: Uint8Array.from(middle.levels, Math.round), middle };
  };
}
