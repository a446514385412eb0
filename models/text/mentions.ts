// Where a report speaks of a cancer, and whether it says that the specimen has it. The method is ConText's
// (Harkema et al., 2009): cue words near the mention, within its sentence.
import { firstOrganIn, organOfSite, type Organ } from './organs.ts';

export type Standing = 'present' | 'denied' | 'history' | 'suspected' | 'in situ' | 'metastasis';

export interface Mention {
  readonly family: string;
  /** Squamous, urothelial and the like, where the mention says. */
  readonly type: string | undefined;
  readonly standing: Standing;
  /** The first organ in its sentence or, failing that, in the heading just above. */
  readonly organ: Organ | undefined;
  readonly side: string | undefined;
  /** It tells how far a tumour that was diagnosed elsewhere in the report reaches. */
  readonly secondHand: boolean;
}

const CANCER =
  /carcinoma|sarcoma|melanoma|lymphoma(?!t)|leuka?emia|myeloma|mesothelioma|glioma|blastoma|cytoma|seminoma|thymoma|germ cell tumou?r|yolk sac tumou?r|m[uü]e?llerian tumou?r|\bgbm\b|\b(?:hcc|rcc|scc|idc)\b|cancer\b/g;

const FAMILIES: readonly (readonly [string, RegExp])[] = [
  ['blood', /lymphoma|leuk|myeloma/],
  ['melanoma', /melanoma/],
  ['sarcoma', /sarcoma/],
  ['carcinoma', /carcinoma|cc$|idc/],
];

const TYPES = /squam|epidermoid|urothel|transitional|renal cell|hepatocell|small cell|adeno$/;
const SAME_TYPE: Readonly<Record<string, string | undefined>> = {
  epidermoid: 'squam',
  transitional: 'urothel',
};

function typeOf(before: string): string | undefined {
  const type = TYPES.exec(before.slice(-30).replace(/non-? ?small cell|adenosquam/, ''))?.[0];
  return SAME_TYPE[type ?? ''] ?? type;
}

/** The families that a histology code may be written as. Codes that reports name in many ways have none. */
export function familyOfHistology(code: string): string | undefined {
  const number = Number(code);
  if (number >= 9590) return 'blood';
  if (number >= 8720 && number < 8800) return 'melanoma';
  if (number >= 8800 && number < 8930) return 'sarcoma';
  return number >= 8010 && number < 8580 ? 'carcinoma' : undefined;
}

/** Up to `count` words between a cue and its mention. */
const within = (cues: string, count: number): RegExp =>
  new RegExp(`\\b(?:${cues})\\b(?:\\W+\\w+){0,${count}}\\W*\\w*$`);

const BEFORE: readonly (readonly [Standing, RegExp])[] = [
  [
    'denied',
    within(
      'no|not(?! otherwise)|negative for|free (?:of|from)|without|absence of|neither|nor|(?:un|non-?)involved by|ruled out|clear of|insufficient for|against|exclud(?:es|ing)',
      9,
    ),
  ],
  [
    'history',
    within(
      'history|hx|h/o|known|prior|previous(?:ly)?|status post|s/p|treated|follow-?up|surveillance|screening|remission|mother|father|sister|brother|risk of|diagnosed in',
      12,
    ),
  ],
  [
    'suspected',
    within(
      'suspicious|suspicion|suspect(?:ed)?|suggest\\w*|possib\\w+|questionable|query|rule out|r/o|exclude|concern(?:ing)? for|worrisome|equivocal|indefinite|indeterminate|differential|versus|vs|may|might|could|evaluat\\w+ for|favou?r\\w*|probabl[ey]|borderline',
      9,
    ),
  ],
  ['metastasis', /\b(?:metasta[st]\w+|secondary|deposits? of)\b/],
  [
    'in situ',
    /\b(?:non-?\s?invasive|in[- ]situ|intraductal|intra-?epithelial|intramucosal)\b(?:(?!invasive|infiltrat)[\w -]){0,45}$/,
  ],
];

const AFTER: readonly (readonly [Standing, RegExp])[] = [
  ['in situ', /^\w*[\s,(-]*(?:\w+ grade[\s,(-]*)?(?:in[\s-]?situ|non-?\s?invasive)/],
  [
    'suspected',
    /^\W*\?|^(?:\W+\w+){0,5}\W+(?:(?:can ?not|can't|not) (?:be )?(?:\w+ )?(?:excluded|ruled out)|(?:is|was) (?:suspected|possible|favou?red|a (?:possib|consider|concern)))/,
  ],
  [
    'denied',
    /^\w*(?: (?:is|are|was|were|cells?))*[ :-]+(?:not (?:identified|seen|present|found|detected)|absent|negative|none)/,
  ],
  [
    'history',
    /^(?:\W+\w+){0,3}\W+(?:by history|in remission|status post|s\/p|(?:diagnosed|treated|resected|excised) (?:in|with|\d))/,
  ],
  ['metastasis', /^\w*[ ,(]+(?:\w+ ){0,3}(?:metastatic|metastasis)\b|^[^.]{0,40}\b(?:primary|origin)\b/],
];

/** Words that end a cue's reach: what follows them is a new claim. */
const TURN = /^[^]*(?:\b(?:but|however|although|except|now|shows?|reveals?)\b|;|\s-\s)/;
const REACHED_BY =
  /\b(?:the|this|involved by|involvement by|positive for|invasion by|infiltrat\w+ by|extension of|implants? of)\s+(?:\w+ )?\w*$/;
const REACHES = /^\w* (?:is|are|extends?|involves|invades|infiltrates|present|comes)\b/;
/** Only a lymphoma starts in a lymph node. */
const NODE_HEADING = /^\W*(?:\w{1,2}\W+)?(?:\w+\W+){0,2}lymph nodes?\b(?!.*(?:ectomy|resection| and ))/;

/** A line break is the end of a sentence unless the line plainly runs on. */
const SENTENCE_END =
  /\.(?=\s|$)|(?<!\b(?:of|for|with|and|or|no|not|the|in|metastatic|residual|invasive|ductal|cell)[ ,]*)\n(?!\s*in[- ]situ)/;
const CLINICAL_HEADING =
  /\b(?:clinical(?: \w+)?|history|indications?|pre-?\s?op\w*(?: \w+)?|reason for \w+)\s*(?::|$)/;
const OTHER_HEADING =
  /\b(?:diagnos[ie]s|gross|macroscop|microscop|specimens?\b|histolog|comment|conclusion|interpretation|findings|results?\b|impression|synoptic|summary)/;

/** What is said under a clinical heading is the clinician's account, for this many sentences at most. */
const CLINICAL_SENTENCES = 4;
const HEADING_SENTENCES = 2;

function standingOf(before: string, after: string): Standing {
  const reach = before.slice(-200).replace(TURN, '');
  return (
    (BEFORE.find(([, cue]) => cue.test(reach)) ?? AFTER.find(([, cue]) => cue.test(after)))?.[0] ?? 'present'
  );
}

function firstNaming(stretches: readonly string[]): { naming?: string; named?: Organ } {
  for (const naming of stretches) {
    const named = firstOrganIn(naming);
    if (named) return { naming, named };
  }
  return {};
}

export function mentionsIn(text: string): Mention[] {
  const sentences = text
    .toLowerCase()
    .replace(/\r\n?/g, '\n')
    .split(SENTENCE_END)
    .filter((sentence) => sentence.length > 1);
  const mentions: Mention[] = [];
  let clinicalUntil = -1;
  sentences.forEach((sentence, index) => {
    const clinical = CLINICAL_HEADING.exec(sentence);
    const rest = clinical ? sentence.slice(clinical.index + clinical[0].length) : sentence;
    if (clinical) clinicalUntil = index + CLINICAL_SENTENCES;
    if (index <= clinicalUntil && OTHER_HEADING.test(rest)) clinicalUntil = -1;

    // Not matchAll, which copies the expression for every sentence.
    for (let found = CANCER.exec(sentence); found; found = CANCER.exec(sentence)) {
      const { index: at, 0: word } = found;
      const before = sentence.slice(Math.max(at - 300, 0), at);
      const after = sentence.slice(at + word.length, at + word.length + 120);
      // These two end like a cancer's name, and are benign.
      if (/(?:chromo|onco|histio)$/.test(before) && word === 'cytoma') continue;
      const said = standingOf(before, after);
      const standing = index <= clinicalUntil && said !== 'denied' ? 'history' : said;
      const near = [
        before + word + after,
        ...sentences
          .slice(Math.max(index - HEADING_SENTENCES, 0), index)
          .reverse()
          .map((above) => above.slice(-200)),
      ];
      const { naming = '', named } = standing === 'present' ? firstNaming(near) : {};
      const type = typeOf(before);
      // A kidney's urothelial carcinoma is one of its pelvis.
      const organ = type === 'urothel' && named === organOfSite('C64') ? organOfSite('C65') : named;
      const family =
        FAMILIES.find(([, words]) => words.test(word))?.[0] ?? (word === 'cancer' ? 'unnamed' : 'other');
      const inNode =
        standing === 'present' &&
        family !== 'blood' &&
        NODE_HEADING.test(before || sentences[index - 1] || '');
      mentions.push({
        family,
        type,
        standing: inNode ? 'metastasis' : standing,
        organ,
        side: /\b(?:left|right)\b/.exec(naming)?.[0],
        secondHand: REACHED_BY.test(before) || REACHES.test(after),
      });
    }
  });
  return mentions;
}
