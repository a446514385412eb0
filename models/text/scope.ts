// The model has seen only reports of one invasive primary cancer, and would code anything as one. These rules
// read the text apart from it. Each gives a reason for review; none changes a code.
import { familyOfHistology, mentionsIn, type Mention, type Standing } from './mentions.ts';
import { isNamed, organOfSite } from './organs.ts';

const IN_SITU = 'The report seems to describe only in-situ disease.';
const ONLY: readonly (readonly [Standing, string])[] = [
  ['metastasis', 'The only cancer in the specimen seems to be a metastasis.'],
  ['in situ', IN_SITU],
  ['suspected', 'Cancer seems to be only suspected.'],
  ['denied', 'The report seems to find no cancer in the specimen.'],
  ['history', "Cancer seems to appear only in the patient's history."],
];

const PATHOLOGY =
  /specimen|biops|ectomy|resect|excision|histolog|microscop|gross|margin|patholog|diagnos|section|tissue|differentiated|grade/;
const OTHER_DOCUMENT =
  /\b(?:discharge summary|progress note|clinic (?:note|letter|visit)|operative note|radiology report|assessment and plan|patients (?:with|who|were|usually|often)|most common|this (?:review|study|article)|(?:with|without) (?:iv |intravenous )?contrast|dear (?:dr|mr|ms|mrs))\b/;
/** It looks back for a denial only once it has found the phrase, and not at every character. */
const SEVERAL =
  /\b(synchronous (?:\w+ )?(?:tumou?rs|\w*carcinomas|primary)|primaries|(?:separate|second|independent|double) (?:\w+ )?primary)\b(?!\s*:)(?<!(?:\b(?:no|not|than|dual)\b.{0,20}|\/ ?)\1)/;
const NO_RESIDUAL =
  /\b(?:no|negative for) (?:\w+ ){0,3}(?:residual|viable) (?:\w+ ){0,3}(?:tumou?r|\w*carcinoma|malignan|melanoma|cancer)|complete (?:pathologic\w* )?response/;

const NOT_INVASIVE =
  /\bp?t(?:is|a)\b|\bno (?:evidence of )?(?:stromal |lamina propria )?invasion(?: of the lamina| is|\.)/;
const INVASIVE = /\b[yp]*t ?[1-4]|(?<!non-? ?|no |for |of )(?:invasive|infiltrating)|invad/;

/** In these, a cancer on each side is two primaries. */
const PAIRED_ORGANS = ['breast', 'lung', 'kidney'];
/** Another organ's cancer seldom grows into these without the report saying so. */
const SELF_CONTAINED = [
  'breast',
  'lung',
  'kidney',
  'thyroid',
  'prostate',
  'large intestine',
  'pancreas',
  'oesophagus or stomach',
  'brain',
  'testis',
  'mouth or throat',
  'uterus',
];

const differ = <Value>(a: Value | undefined, b: Value | undefined): boolean =>
  a !== undefined && b !== undefined && a !== b;

function areSeparate(a: Mention, b: Mention): boolean {
  const [here, there] = [a.organ?.name ?? '', b.organ?.name ?? ''];
  const kindOf = ({ family }: Mention): string | undefined =>
    ['blood', 'melanoma', 'carcinoma'].includes(family) ? family : undefined;
  if (differ(kindOf(a), kindOf(b))) return true;
  if (!here || !there) return false;
  if (here === there)
    return PAIRED_ORGANS.includes(here) && (differ(a.side, b.side) || differ(a.type, b.type));
  return differ(a.type, b.type) || (SELF_CONTAINED.includes(here) && SELF_CONTAINED.includes(there));
}

/** Mentions that differ in nothing that matters are one, which keeps the comparison of pairs small. */
function severalPrimaries(diagnoses: readonly Mention[]): boolean {
  const kinds = [
    ...new Map(
      diagnoses.map((each) => [[each.family, each.type, each.organ?.name, each.side].join(), each]),
    ).values(),
  ];
  return kinds.some((a) => kinds.some((b) => areSeparate(a, b)));
}

export interface Proposed {
  readonly site: string | null;
  readonly histology: string | null;
  /** Every site that the model was trained on. */
  readonly knownSites: readonly string[];
}

function mismatch(
  diagnoses: readonly Mention[],
  lower: string,
  { site, histology, knownSites }: Proposed,
): string | null {
  if (site !== null) {
    const organ = organOfSite(site);
    const named = diagnoses.flatMap((mention) => mention.organ ?? []);
    const unseen = named.find(({ sites }) => !sites.some((each) => knownSites.includes(each)));
    if (unseen && !(organ && named.includes(organ)))
      return `The model has seen no cancer of the ${unseen.name}.`;
    if (organ && !isNamed(organ, lower)) return 'The report does not name the proposed site.';
  }
  const family = histology === null ? undefined : familyOfHistology(histology);
  if (family && !diagnoses.some((mention) => mention.family === family))
    return 'The report names another kind of cancer than the proposed histology.';
  return null;
}

/** Why the report should not be coded as proposed without a look, if there is a reason. */
export function scopeConcern(text: string, proposed: Proposed): string | null {
  const lower = text.toLowerCase();
  if (!PATHOLOGY.test(lower) || OTHER_DOCUMENT.test(lower.slice(0, 200)))
    return 'The text does not read like a pathology report.';
  const mentions = mentionsIn(text);
  const has = (wanted: Standing): boolean => mentions.some(({ standing }) => standing === wanted);
  // "Cancer" is a clinician's word, or part of a hospital's name. A diagnosis names the kind.
  const present = mentions.filter(({ standing, family }) => standing === 'present' && family !== 'unnamed');
  const firstHand = present.filter(({ secondHand }) => !secondHand);
  if (firstHand.length === 0) {
    const only = ONLY.find(([standing]) => has(standing))?.[1];
    if (only ?? present.length === 0) return only ?? 'The report names no invasive cancer.';
  }
  if (
    !INVASIVE.test(lower) &&
    NOT_INVASIVE.test(lower) &&
    present.every(({ family }) => family === 'carcinoma')
  )
    return IN_SITU;
  if (present.length <= 2 && NO_RESIDUAL.test(lower)) return 'The report seems to find no residual tumour.';
  if (SEVERAL.test(lower) || severalPrimaries(firstHand))
    return 'The report may describe more than one primary cancer.';
  return mismatch(present, lower, proposed);
}

const QUADRANT = /\b(?:(?:upper|lower)[\s-]+(?:outer|inner)|[ul][oi]q)\b/i;

/** The corpus codes nearly every breast as "not otherwise specified", whatever quadrant its report names. */
export const subsiteConcern = (text: string, subsite: string | null): string | null =>
  subsite === 'C50.9' && QUADRANT.test(text)
    ? 'The report names a quadrant of the breast, which the proposed subsite does not.'
    : null;
