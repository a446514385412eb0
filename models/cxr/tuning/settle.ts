// Calibration, operating points and proof, from the site's calibration patients.
import { deviation, mean } from 'd3-array';
import { aucOf, bootstrap } from '../../metrics/auc.ts';
import { calibrate, fitCalibration, operatingPoint, shareFlagged } from '../../metrics/calibration.ts';
import type { Finding, Manifest } from '../../packs/manifest.ts';
import { labelsOf } from '../cases.ts';
import { ENOUGH_POSITIVES, isProven, noFindingFlags, PROVEN_AUC } from '../evaluation.ts';
import { ENOUGH_TO_FIT, negativesFor } from './depth.ts';
import { UNMEASURED } from './draft.ts';
import { tally, type ScoredCase } from './site-cases.ts';

/** The spread, in logit, of changes too small to reorder studies: as much as a change of image format causes. */
const UNMOVED = 0.05;

export interface Settling {
  /** The same studies, as the live pack and as the candidate score them. `after` may go on with more. */
  readonly before: readonly ScoredCase[];
  readonly after: readonly ScoredCase[];
  /** Of each finding at the site. */
  readonly prevalence: readonly number[];
  readonly specificity: number;
}

function settleFinding(
  old: Finding,
  place: number,
  oldSpecificity: number | null,
  settling: Settling,
): Finding {
  const { before, after, specificity } = settling;
  const changes = before.map(({ logits }, index) => after[index].logits[place] - (logits.at(place) ?? NaN));
  // The old evidence is about the old scores. It carries over only to scores that rank studies as they did.
  const unmoved = (deviation(changes) ?? Infinity) < UNMOVED;
  const { slope, intercept } = old.calibration;
  const kept: Finding = unmoved
    ? { ...old, calibration: { ...old.calibration, intercept: intercept - slope * (mean(changes) ?? 0) } }
    : { ...old, proven: false, validation: UNMEASURED };

  const { positives, negatives } = tally(after, place);
  const enough = positives >= ENOUGH_TO_FIT;
  if (negatives < negativesFor(specificity) || (unmoved && !enough && specificity === oldSpecificity))
    return kept;

  const [scores, labels] = [after.map(({ logits }) => logits[place]), labelsOf(after, place)];
  const prevalence = (enough ? null : old.prevalence) ?? settling.prevalence[place];
  const calibration =
    enough || !unmoved || old.prevalence === null
      ? fitCalibration(scores, labels, prevalence)
      : kept.calibration;
  const probabilities = scores.map((score) => calibrate(calibration, score));
  const threshold = operatingPoint(probabilities, labels, specificity);
  const flags = probabilities.map((probability) => probability > threshold);

  const auc = bootstrap(after.map(({ patient }) => patient))(aucOf(scores, labels));
  const provenHere = isProven(auc, positives);
  const refuted = positives >= ENOUGH_POSITIVES && auc !== null && auc.high < PROVEN_AUC;
  const inherits = kept.proven && !provenHere && !refuted;
  return {
    ...old,
    prevalence,
    calibration,
    threshold,
    proven: provenHere || inherits,
    validation: {
      ...(inherits || (unmoved && !enough) ? old.validation : { auc, positives }),
      sensitivity: enough ? shareFlagged(flags, labels, 1) : null,
      falsePositiveRate: shareFlagged(flags, labels, 0),
      counted: { positives, negatives },
    },
  };
}

export function settle(manifest: Manifest, settling: Settling): Manifest {
  const { after, specificity } = settling;
  const findings = manifest.findings.map((old, place) =>
    settleFinding(old, place, manifest.specificity, settling),
  );
  const flagged = findings.map(({ name, proven, calibration, threshold }, place) => ({
    name,
    proven,
    flags: after.map(({ logits }) => calibrate(calibration, logits[place]) > threshold),
  }));
  const validation = {
    images: after.length,
    patients: new Set(after.map(({ patient }) => patient)).size,
    noFinding: noFindingFlags(after, flagged),
  };
  return { ...manifest, findings, specificity, validation: { ...manifest.validation, ...validation } };
}
