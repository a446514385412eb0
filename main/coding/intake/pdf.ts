// The text layer of a PDF file. Hilum does no character recognition.
import { Refusal } from '../../refusal.ts';
import { MAX_REPORT_CHARACTERS } from '../report.ts';
import { TOO_LONG } from './received.ts';

/** A scan often has a little real text, such as a fax header or a page number. */
const STAMP_CHARACTERS = 150;
/** A letterhead or a signature covers less of its page than this. */
const SCAN_SHARE = 0.2;
const RECOGNISE = 'Run character recognition (OCR) on it, or paste its text.';

// Pinned at 1.3.2: later versions need iterator helpers or ArrayBuffer transfer, which Node 20 lacks.
type Unpdf = typeof import('unpdf');

type Page = Awaited<ReturnType<Awaited<ReturnType<Unpdf['getDocumentProxy']>>['getPage']>>;
type Operators = Awaited<ReturnType<Unpdf['getResolvedPDFJS']>>['OPS'];

/** A picture fills the unit square, so its area is the determinant of the matrix in force (ISO 32000, 8.9.4). */
async function pictureShare(page: Page, OPS: Operators): Promise<number> {
  const { fnArray, argsArray } = await page.getOperatorList();
  const pictures: number[] = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  const saved: number[] = [];
  let [scale, area] = [1, 0];
  const apply = ([a, b, c, d]: Iterable<number>): number => (scale *= Math.abs(a * d - b * c));
  fnArray.forEach((operator, place) => {
    const operands: unknown = argsArray[place];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(scale);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) scale = saved.pop() ?? 1;
    if (operator === OPS.transform) apply(operands as number[]);
    if (operator === OPS.paintFormXObjectBegin) apply((operands as (number[] | null)[])[0] ?? [1, 0, 0, 1]);
    if (pictures.includes(operator)) area += scale;
  });
  const [left, bottom, right, top] = page.view;
  return area / ((right - left) * (top - bottom));
}

async function pagesOf(
  bytes: Uint8Array,
  unpdf: Unpdf,
  OPS: Operators,
): Promise<{ text: string; scanned: boolean }[]> {
  // At any other verbosity PDF.js writes warnings to standard output.
  const document = await unpdf.getDocumentProxy(bytes, { verbosity: 0 });
  try {
    const pages = [];
    let length = 0;
    for (let number = 1; number <= document.numPages; number++) {
      const page = await document.getPage(number);
      const { items } = await page.getTextContent();
      const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
      if ((length += text.length) > MAX_REPORT_CHARACTERS) throw new Refusal(TOO_LONG);
      const scanned = text.trim().length < STAMP_CHARACTERS && (await pictureShare(page, OPS)) > SCAN_SHARE;
      pages.push({ text, scanned });
    }
    return pages;
  } finally {
    await document.loadingTask.destroy();
  }
}

/** A file with one scanned page is refused whole, since the diagnosis could be on that page. */
export async function pdfText(bytes: Uint8Array): Promise<string> {
  const unpdf = await import('unpdf');
  // Loaded here, so that a failure to load is not blamed on the file.
  const { OPS } = await unpdf.getResolvedPDFJS();
  const pages = await pagesOf(bytes, unpdf, OPS).catch((cause: unknown) => {
    if (cause instanceof Refusal) throw cause;
    const locked = cause instanceof Error && cause.name === 'PasswordException';
    throw new Refusal(
      locked ? 'The PDF needs a password. Save a copy without one.' : 'The PDF is damaged or incomplete.',
      { cause },
    );
  });
  if (pages.every(({ text, scanned }) => scanned || !text.trim()))
    throw new Refusal(`The PDF has no text layer: it is scanned or empty. ${RECOGNISE}`);
  const scan = pages.findIndex(({ scanned }) => scanned);
  if (scan >= 0)
    throw new Refusal(
      `Page ${scan + 1} of the PDF is a scanned picture with no text layer, and could hold the diagnosis. ${RECOGNISE}`,
    );
  return pages.map(({ text }) => text).join('\n');
}
