// The picture of a study's results: a panel for each finding. Every word is beside an image, never on it.
import { max, range } from 'd3-array';
import sharp, { type OverlayOptions } from 'sharp';
import type { Explanation } from '../../models/cxr/explanation.ts';
import { overlay } from '../saliency/overlay.ts';
import type { Picture } from '../screening/picture.ts';
import { inSquarePixels } from '../screening/square-pixels.ts';
import type { Instance } from '../store/studies/study.ts';
import { letter, type Line, type Tile } from './lettering.ts';
import { imageLabel, RESEARCH, REVIEWS, scoreLine, verification, type Statement } from './statement.ts';
import { spoken } from '../wording.ts';

export interface Sheet {
  readonly width: number;
  readonly height: number;
  readonly rgb: Buffer;
  /** The hashes of the images in it. */
  readonly shown: readonly string[];
}

export interface Images {
  display(hash: string): Promise<Picture>;
  explanationOf(hash: string): Promise<Explanation | undefined>;
}

interface Panel {
  readonly image: Instance;
  readonly finding?: string;
  readonly caption: readonly Line[];
}

const MARGIN = 16;
const [LARGE, SMALL] = [26, 18];
/** A panel's side, for one column, two, and more. */
const SIDES = [1024, 768, 512];

/** With no finding to show, the first screened image stands alone. */
function panelsOf(statement: Statement): Panel[] {
  const panels = statement.reported.flatMap(({ name, review, score }) => {
    if (!score) return [];
    const caption = [
      { words: scoreLine(score), size: LARGE },
      { words: REVIEWS[review], size: SMALL, warm: review === 'unreviewed' },
    ];
    return { image: score.image, finding: name, caption };
  });
  const first = statement.images.find(({ status }) => status === 'screened');
  return panels.length === 0 && first ? [{ image: first, caption: [] }] : panels;
}

async function drawPanels(
  statement: Statement,
  panels: readonly Panel[],
  side: number,
  images: Images,
): Promise<{ picture: Tile; caption: Tile }[]> {
  const pictures = new Map<Instance, Picture>();
  const drawn = [];
  for (const { image, finding, caption } of panels) {
    const plain = pictures.get(image) ?? (await inSquarePixels(await images.display(image.hash), side));
    pictures.set(image, plain);
    const explanation = finding ? await images.explanationOf(image.hash) : undefined;
    const map =
      explanation?.pack === image.pack && explanation.findings.find(({ name }) => name === finding)?.map;
    const { width, height } = plain;
    const pixels = map ? (await overlay(plain, map)).rgb : plain.grey;
    const label = [
      imageLabel(statement, image),
      ...(finding && !map ? ['no map is available'] : []),
      ...(statement.signature ? [] : ['UNVERIFIED']),
    ];
    drawn.push({
      picture: { input: Buffer.from(pixels), raw: { width, height, channels: map ? 3 : 1 } } as const,
      caption: await letter([...caption, { words: label.join(' · '), size: SMALL }], side),
    });
  }
  return drawn;
}

const heading = (statement: Statement): Line[] => [
  {
    words: verification(statement),
    size: statement.signature ? LARGE : LARGE + 6,
    warm: !statement.signature,
  },
  { words: RESEARCH, size: LARGE },
  { words: `Pack: ${statement.pack}`, size: SMALL },
];

function footing({ reported, cautions }: Statement): Line[] {
  const unscored = reported.filter(({ score }) => !score);
  const legend = 'Colour shows where the model looked. It is not an outline of a finding.';
  return [
    ...unscored.map(({ name }) => ({
      words: `${spoken(name)}: added by the reader, with no score or map`,
      size: LARGE,
    })),
    ...[...(unscored.length < reported.length ? [legend] : []), ...cautions].map((words) => ({
      words,
      size: SMALL,
    })),
  ];
}

export async function drawSheet(statement: Statement, images: Images): Promise<Sheet> {
  const panels = panelsOf(statement);
  const columns = Math.max(Math.ceil(Math.sqrt(panels.length)), 1);
  const side = SIDES[Math.min(columns, SIDES.length) - 1];
  const width = columns * (side + MARGIN) + MARGIN;
  const drawn = await drawPanels(statement, panels, side, images);

  const rows = [
    [await letter(heading(statement), width - 2 * MARGIN)],
    ...range(0, drawn.length, columns).flatMap((first) => {
      const row = drawn.slice(first, first + columns);
      return [row.map(({ picture }) => picture), row.map(({ caption }) => caption)];
    }),
    [await letter(footing(statement), width - 2 * MARGIN)],
  ];
  const placed: OverlayOptions[] = [];
  let height = MARGIN;
  for (const row of rows) {
    placed.push(
      ...row.map((tile, column) => ({ ...tile, left: MARGIN + column * (side + MARGIN), top: height })),
    );
    height += (max(row, ({ raw }) => raw.height) ?? 0) + MARGIN;
  }
  const rgb = await sharp({ create: { width, height, channels: 3, background: 'black' } })
    .composite(placed)
    .removeAlpha()
    .raw()
    .toBuffer();
  return { width, height, rgb, shown: [...new Set(panels.map(({ image }) => image.hash))] };
}
