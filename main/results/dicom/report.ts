// The Structured Report: PS3.16 TID 1500, with a TID 1501 group for each finding.
import { groups } from 'd3-array';
import { format } from 'date-fns';
import { MODEL_NAME } from '../../dicom/implementation.ts';
import type { Instance } from '../../store/studies/study.ts';
import { codeOfFinding, PRIVATE_SCHEME, type Code } from '../findings.ts';
import {
  imageLabel,
  RESEARCH,
  REVIEWS,
  scoreLine,
  verification,
  type Reported,
  type Score,
} from '../statement.ts';
import { percent, spoken } from '../../wording.ts';
import {
  code,
  container,
  contains,
  image,
  modifiedBy,
  observedIn,
  percentage,
  person,
  text,
  uid,
} from './content.ts';
import { CLASSES, referenceTo, studyUid, writeInstance, type Edition } from './instance.ts';
import { instanceUid, seriesUid } from './uids.ts';
import { personName, uidFor, type Elements } from './values.ts';

const dcm = (value: string, meaning: string): Code => [value, 'DCM', meaning];
const comment = (words: string): Elements => text(dcm('121106', 'Comment'), words);
const OBSERVER_TYPE = dcm('121005', 'Observer Type');

/** TID 1002. */
const observers = ({ deviceUid, signature }: Edition): Elements[] =>
  observedIn(
    code(OBSERVER_TYPE, dcm('121007', 'Device')),
    uid(dcm('121012', 'Device Observer UID'), deviceUid),
    text(dcm('121014', 'Device Observer Manufacturer'), MODEL_NAME),
    text(dcm('121015', 'Device Observer Model Name'), MODEL_NAME),
    ...(signature
      ? [
          code(OBSERVER_TYPE, dcm('121006', 'Person')),
          person(dcm('121008', 'Person Observer Name'), signature.actor),
        ]
      : []),
  );

/** TID 4019. */
const algorithm = (pack: string): Elements[] =>
  modifiedBy(
    text(dcm('111001', 'Algorithm Name'), `${MODEL_NAME} screening pack`),
    text(dcm('111003', 'Algorithm Version'), pack),
  );

function scoreItems(edition: Edition, score: Score): Elements[] {
  const reference = referenceTo(edition, score.image.hash);
  const pack = score.image.pack ?? edition.pack;
  return [
    ...(reference ? [image(dcm('121112', 'Source of Measurement'), reference)] : []),
    percentage(dcm('111012', 'Certainty of Finding'), score.probability, algorithm(pack)),
  ];
}

function scoreComment(edition: Edition, { image: scored, threshold, proven }: Score): Elements {
  const unproven = proven ? '' : ' Unproven: the pack has not been shown to detect this finding.';
  return comment(`${imageLabel(edition, scored)}. The model flags above ${percent(threshold)}.${unproven}`);
}

/** TID 1501. A finding keeps its tracking UID from one edition to the next. */
const findingGroup = (edition: Edition, { name, review, score }: Reported): Elements =>
  container(
    dcm('125007', 'Measurement Group'),
    [
      ...observedIn(
        text(dcm('112039', 'Tracking Identifier'), spoken(name).trim() || name),
        uid(dcm('112040', 'Tracking Unique Identifier'), uidFor(edition.study.id, 'finding', name)),
      ),
      ...contains(
        code(dcm('121071', 'Finding'), codeOfFinding(name)),
        ...(score ? scoreItems(edition, score) : []),
        code(['REVIEW', PRIVATE_SCHEME, 'Review'], [review.toUpperCase(), PRIVATE_SCHEME, REVIEWS[review]]),
        score ? scoreComment(edition, score) : comment('The model gave this finding no score.'),
      ),
    ],
    '1501',
  );

interface Source {
  readonly series: string;
  readonly reference: Elements;
}

/** PS3.3 Table C.17-3. */
const hierarchy = ({ study }: Edition, sources: readonly Source[]): Elements[] | undefined =>
  sources.length === 0
    ? undefined
    : [
        {
          StudyInstanceUID: studyUid(study),
          ReferencedSeriesSequence: groups(sources, ({ series }) => series).map(([series, members]) => ({
            SeriesInstanceUID: series,
            ReferencedSOPSequence: members.map(({ reference }) => reference),
          })),
        },
      ];

/** Two files that claim one UID are one reference. */
const sourcesOf = (edition: Edition): Source[] =>
  groups(edition.images, (each) => each.uid).flatMap(([, [{ hash, seriesUid: series }]]) => {
    const reference = referenceTo(edition, hash);
    return reference ? { series, reference } : [];
  });

/** TID 1600. */
const library = (sources: readonly Source[]): Elements =>
  container(
    dcm('111028', 'Image Library'),
    contains(
      container(
        dcm('126200', 'Image Library Group'),
        contains(...sources.map(({ reference }) => image(['260753009', 'SCT', 'Source'], reference))),
      ),
    ),
  );

function remarks(edition: Edition): string[] {
  const { cautions, lowScores, images } = edition;
  const byFile = (each: Instance): string[] =>
    referenceTo(edition, each.hash)
      ? []
      : [`${imageLabel(edition, each)} is the file with SHA-256 ${each.hash}.`];
  return [
    RESEARCH,
    verification(edition),
    ...cautions,
    ...(lowScores.length > 0
      ? [`Not flagged, and not reviewed: ${lowScores.map(scoreLine).join(', ')}.`]
      : []),
    ...images.flatMap(byFile),
  ];
}

export function writeReport(edition: Edition): Buffer {
  const { signature, reported, predecessors, pack } = edition;
  const sources = sourcesOf(edition);
  const findings = contains(...reported.map((finding) => findingGroup(edition, finding)));
  const content = [
    ...modifiedBy(
      code(dcm('121049', 'Language of Content Item and Descendants'), ['en', 'RFC5646', 'English']),
    ),
    ...observers(edition),
    ...modifiedBy(code(dcm('121058', 'Procedure reported'), ['363679005', 'SCT', 'Imaging procedure'])),
    ...contains(
      ...(sources.length > 0 ? [library(sources)] : []),
      ...(findings.length > 0 ? [container(dcm('126010', 'Imaging Measurements'), findings)] : []),
      container(
        ['C0034375', 'UMLS', 'Qualitative Evaluations'],
        [...algorithm(pack), ...contains(...remarks(edition).map(comment))],
      ),
    ),
  ];
  return writeInstance(edition, 'report', {
    Modality: 'SR',
    ReferencedPerformedProcedureStepSequence: [],
    PerformedProcedureCodeSequence: [],
    CodingSchemeIdentificationSequence: [
      { CodingSchemeDesignator: PRIVATE_SCHEME, CodingSchemeName: 'Hilum’s own findings and review states' },
    ],
    CompletionFlag: 'COMPLETE',
    CompletionFlagDescription: 'Research result, not for diagnosis',
    PreliminaryFlag: signature ? 'FINAL' : 'PRELIMINARY',
    VerificationFlag: signature ? 'VERIFIED' : 'UNVERIFIED',
    VerifyingObserverSequence: signature
      ? [
          {
            VerifyingObserverName: personName(signature.actor),
            VerifyingObserverIdentificationCodeSequence: [],
            VerifyingOrganization: 'Not recorded',
            VerificationDateTime: format(signature.at, 'yyyyMMddHHmmssxx'),
          },
        ]
      : undefined,
    CurrentRequestedProcedureEvidenceSequence: hierarchy(edition, sources),
    // All of them, since an archive may have been sent only some.
    PredecessorDocumentsSequence: hierarchy(
      edition,
      predecessors.map((earlier) => ({
        series: seriesUid(earlier, 'report'),
        reference: {
          ReferencedSOPClassUID: CLASSES.report,
          ReferencedSOPInstanceUID: instanceUid(earlier, 'report'),
        },
      })),
    ),
    ...container(dcm('126000', 'Imaging Measurement Report'), content, '1500'),
  });
}
