import sharp from 'sharp';
import type { Picture } from './picture.ts';

/** The picture in its true shape, in square pixels, with `side` of them along its longer edge. */
export async function inSquarePixels(
  { width, height, grey, aspect = 1 }: Picture,
  side: number,
): Promise<Picture> {
  const shape = [width, height * aspect];
  const [across, down] = shape.map((length) => Math.max(1, Math.round((side * length) / Math.max(...shape))));
  const { data, info } = await sharp(grey, { raw: { width, height, channels: 1 } })
    .resize(across, down, { fit: 'fill' })
    .toColourspace('b-w')
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, grey: data };
}
