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
 * A thousand labels are too few to show a gain of 0.04 in AUC reliably, but the scores show a scanner without any.
 * On validation patients a match agreed with the pack by 0.95 or more on its own scanner, and by 0.89 under a blur
 * that cost it 0.05.
 */
const FAMILIAR = 0.93;
const ENOUGH_TO_AGREE = 200;

interface Trial {
  readonly agreement: number;
  readonly studies: number;
  /** Null where the scanner is familiar, or the studies are too few. */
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
  const score = async (some: Cases, stage: string): Promise<ScoredCase[]> =>
    scoreCases(pack, await own.withFeatures(some, stage), own.featuresOf);

  const first = await score(cases.slice(0, ENOUGH_TO_AGREE), 'Trying the match');
  const agreement = agreementOf(before.slice(0, first.length), first);
  if (!(agreement < FAMILIAR)) return { agreement, studies: first.length, gain: null };
  const gain = gainOf(before, [
    ...first,
    ...(await score(cases.slice(first.length), 'Scoring with the match')),
  ]);
  const kept = verdictOn(gain) === 'worse' ? undefined : { pack, images: own };
  return { agreement, studies: cases.length, gain, kept };
}

export function describeTrial({ studies, gain, kept }: Trial): string {
  if (!gain)
    return kept
      ? 'It is matched to this scanner, which is new to the live pack.'
      : 'A match to this scanner hardly changed the scores, and was not kept.';
  const [value, low, high] = [gain.value, gain.low, gain.high].map((figure) =>
    figure.toLocaleString('en-GB', { signDisplay: 'exceptZero', minimumFractionDigits: 3 }),
  );
  return (
    `This scanner is new to the live pack. A match to it changed the mean AUC on ${studies} other studies by ` +
    `${value} (${low} to ${high}), and was ${kept ? 'kept' : 'not kept'}.`
  );
}
