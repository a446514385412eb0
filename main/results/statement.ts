// What a study's results say. The report and the picture are two renderings of this.
import { groups } from 'd3-array';
import { sha256 } from '../../models/packs/folder.ts';
import { rank, scoreCautions, type ScoredFinding } from '../screening/findings.ts';
import type { Instance, Signature, Study } from '../store/studies/study.ts';
import { counted, list, percent, spoken } from '../wording.ts';

export interface Score extends ScoredFinding {
  readonly image: Instance;
}

export const REVIEWS = {
  confirmed: 'Flagged by the model, confirmed by the reader',
  added: 'Added by the reader, not flagged by the model',
  unreviewed: 'Flagged by the model, not reviewed by a reader',
} as const;

export interface Reported {
  readonly name: string;
  readonly review: keyof typeof REVIEWS;
  /** Undefined where the model gave it none. */
  readonly score: Score | undefined;
}

export interface Statement {
  /** Names these results: it changes when they must be made anew, and only then. */
  readonly edition: string;
  readonly study: Study;
  readonly images: readonly Instance[];
  /** Null unless it still holds. */
  readonly signature: Signature | null;
  /** The ID of the pack that took the images, or of each if there were several. */
  readonly pack: string;
  readonly reported: readonly Reported[];
  /** Neither flagged nor judged. */
  readonly lowScores: readonly Score[];
  /** What was not screened, and what must not be concluded. */
  readonly cautions: readonly string[];
}

export const RESEARCH = 'Research result, not for diagnosis. Hilum is not a cleared medical device.';

/** Hilum's own results, come back, are no part of what it reports on. */
export const imagesOf = ({ instances }: Study): Instance[] => instances.filter(({ own }) => !own);

export const heldSignature = ({ state, signature }: Study): Signature | null =>
  state === 'signed' ? signature : null;

/** Why the study has no results to give, if it has none. */
export function withheld(study: Study): string | null {
  const images = imagesOf(study);
  if (study.state === 'rejected') return 'The study was rejected, so it has no results.';
  if (images.length === 0) return 'The study holds nothing but results that Hilum wrote.';
  return images.some(({ status }) => status === 'waiting') ? 'The study is waiting to be screened.' : null;
}

export function editionOf(study: Study): string {
  const { id, signature, patientName, patientId, issuer, birthDate, sex } = study;
  const scored = imagesOf(study).map(({ hash, status, pack }) => [hash, status, pack]);
  const unsigned = [patientName, patientId, issuer, birthDate, sex, scored];
  return sha256(JSON.stringify([id, signature?.id, heldSignature(study) ? 'signed' : unsigned]));
}

/** A finding that a reader rejected stays out after the study is reopened, unless a new image brings it back. */
function highestScores({ signature }: Study, images: readonly Instance[]): Score[] {
  const scores = images.flatMap((image) =>
    image.findings
      .filter(
        ({ name }) => !(signature?.judgements[name] === 'absent' && signature.instances.includes(image.hash)),
      )
      .map((finding) => ({ ...finding, image })),
  );
  return rank(groups(scores, ({ name }) => name).map(([, all]) => rank(all)[0]));
}

function screeningCautions({ blindSpots }: Study, images: readonly Instance[]): string[] {
  const unscreened = images.filter(({ status }) => status !== 'screened');
  const reasons = groups(unscreened, ({ reason }) => reason ?? '').map(
    ([reason, { length }]) => `Not screened, ${length} of ${counted(images.length, 'image')}: ${reason}`,
  );
  if (unscreened.length === images.length)
    return ['The study was NOT SCREENED: the model says nothing about it.', ...reasons];
  const names = [...new Set(images.flatMap(({ findings }) => findings.map(({ name }) => name)))];
  const packs = new Set(images.flatMap(({ status, pack }) => (status === 'screened' ? [pack] : [])));
  const such = blindSpots.length > 0 ? ` It does not look for ${list(blindSpots)}.` : '';
  return [
    ...reasons,
    ...(packs.size > 1
      ? ['The pack was changed between images, so a finding may not have been looked for on all of them.']
      : []),
    `The pack looks for ${counted(names.length, 'finding')} and nothing else.${such}`,
  ];
}

export function statementOf(study: Study): Statement {
  const [images, signature] = [imagesOf(study), heldSignature(study)];
  const scores = highestScores(study, images);
  const present = Object.entries(signature?.judgements ?? {}).flatMap(([name, judgement]) =>
    judgement === 'present' ? name : [],
  );
  const unjudged = scores.filter(({ name }) => !present.includes(name));
  const reported = [
    ...present.map((name): Reported => {
      const score = scores.find((each) => each.name === name);
      return { name, score, review: score?.flagged ? 'confirmed' : 'added' };
    }),
    ...unjudged
      .filter(({ flagged }) => flagged)
      .map((score): Reported => ({ name: score.name, score, review: 'unreviewed' })),
  ];
  return {
    edition: editionOf(study),
    study,
    images,
    signature,
    pack: [...new Set(images.flatMap(({ pack }) => pack ?? []))].join(', '),
    reported,
    lowScores: unjudged.filter(({ flagged }) => !flagged),
    cautions: [
      ...screeningCautions(study, images),
      ...scoreCautions(scores),
      `${reported.length === 0 ? 'No finding is reported. ' : ''}What is not reported is not ruled out.`,
    ],
  };
}

export const verification = ({ signature, study }: Statement): string =>
  signature
    ? 'Signed by a reader.'
    : `UNVERIFIED: ${study.signature ? 'the study was reopened, and ' : ''}no reader has signed this result.`;

export const scoreLine = ({ name, probability, proven }: Score): string =>
  `${spoken(name)} ${percent(probability)}${proven ? '' : ' (unproven)'}`;

export function imageLabel({ images }: Statement, image: Instance): string {
  return `Image ${images.indexOf(image) + 1} of ${images.length}`;
}
