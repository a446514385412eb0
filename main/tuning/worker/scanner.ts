// A pack that is matched to a scanner must be proven anew, so a match is kept only where the scanner calls for one.
import { agreementOf, gainOf, matchScanner, sampleOf } from '../../../models/cxr/tuning/scanner.ts';
import { scoreCases } from '../../../models/cxr/tuning/scoring.ts';
import type { ScoredCase } from '../../../models/cxr/tuning/site-cases.ts';
import type { Estimate } from '../../../models/metrics/auc.ts';
import { verdictOn } from '../../../models/metrics/comparison.ts';
import type { Pack } from '../../../models/packs/pack.ts';
import { withNewRanges } from './eight-bit.ts';
import { openImages, type Bench, type Cases, type Images } from './images.ts';

/**
 * A site's labels are often too few to show a gain of 0.04 in AUC, but the scores show a scanner without any label.
 * On validation patients a match agreed with the pack by 0.95 or more on its own scanner, and by 0.89 under a blur
 * that cost it 0.05.
 */
const FAMILIAR = 0.93;

interface Trial {
  readonly agreement: number;
  /** Null where the studies are too few. */
  readonly gain: Estimate | null;
  readonly kept?: { readonly pack: Pack; readonly images: Images };
}

/** `cases` have their pixels in `images`, and the live pack's scores in `before`. */
export async function tryScanner(
  live: Pack,
  cases: Cases,
  before: readonly ScoredCase[],
  images: Images,
  bench: Bench,
): Promise<Trial> {
  const squares = sampleOf(cases.flatMap((item) => item.images)).map(images.pixelsOf);
  const matched = await matchScanner(live, squares, await bench.device(), bench.report);
  const pack = await withNewRanges(matched, live, cases, images, bench);
  const own = openImages(pack, 'matched', bench);
  const after = await scoreCases(pack, await own.withFeatures(cases, 'Trying the match'), own.featuresOf);
  const [agreement, gain] = [agreementOf(before, after), gainOf(before, after)];
  const called = agreement < FAMILIAR && verdictOn(gain) !== 'worse';
  return { agreement, gain, kept: called ? { pack, images: own } : undefined };
}

export function describeTrial({ agreement, kept }: Trial): string {
  if (kept) return 'It is matched to this scanner, which is new to the live pack.';
  return agreement < FAMILIAR
    ? 'A match to this scanner was worse on the calibration patients, and was not kept.'
    : 'A match to this scanner hardly changed the scores, and was not kept.';
}
