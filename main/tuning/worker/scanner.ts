// A pack that is matched to the site's scanner must be proven anew, so it is kept only where it is measurably better.
import { gainOf, matchScanner, sampleOf } from '../../../models/cxr/tuning/scanner.ts';
import { scoreCases } from '../../../models/cxr/tuning/scoring.ts';
import type { ScoredCase } from '../../../models/cxr/tuning/site-cases.ts';
import type { Estimate } from '../../../models/metrics/auc.ts';
import { verdictOn } from '../../../models/metrics/comparison.ts';
import type { Pack } from '../../../models/packs/pack.ts';
import { openImages, type Bench, type Cases, type Images } from './images.ts';

interface Trial {
  readonly studies: number;
  readonly gain: Estimate | null;
  readonly kept?: { readonly pack: Pack; readonly images: Images };
}

/** `cases` have their pixels in `images`, and the live pack's scores in `before`. */
export async function tryScanner(live: Pack, cases: Cases, before: readonly ScoredCase[], images: Images, bench: Bench): Promise<Trial> {
  const squares = sampleOf(cases.flatMap((item) => item.images)).map(images.pixelsOf);
  const pack = await matchScanner(live, squares, await bench.device(), bench.report);
  const own = openImages(pack, 'matched', bench);
  await own.withFeatures(cases, 'Trying the match');
  const gain = gainOf(before, await scoreCases(pack, cases, own.featuresOf));
  return { studies: cases.length, gain, ...(verdictOn(gain) === 'better' && { kept: { pack, images: own } }) };
}

export function describeTrial({ studies, gain, kept }: Trial): string {
  if (!gain) return 'The studies were too few to try a match to the scanner, so none was kept.';
  const [value, low, high] = [gain.value, gain.low, gain.high].map((figure) =>
    figure.toLocaleString('en-GB', { signDisplay: 'exceptZero', minimumFractionDigits: 3 }),
  );
  return (
    `Matching the scanner changed the mean AUC on ${studies} other studies by ${value} (${low} to ${high}), ` +
    `so it was ${kept ? 'kept' : 'not kept'}.`
  );
}
