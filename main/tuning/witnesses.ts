import type { Case } from '../../models/cxr/cases.ts';
import type { Shelved } from './packs/shelf.ts';

/** Enough to prove a finding that one study in a hundred has. */
const ENOUGH_STUDIES = 2000;

/** How many more studies that takes, beyond those for calibration. */
export const witnessesWanted = (calibration: number): number => Math.max(ENOUGH_STUDIES - calibration, 0);

/**
 * A match to the scanner learns from no label, so fully judged training studies can prove it too, if the live pack
 * never met them. That is sure only of a pack that came with Hilum. They cannot prove a finding beyond the pack's
 * `known` ones, whose head learns from them.
 */
export const witnessesOf = <Study extends Case>(
  origin: Shelved['origin'],
  known: number,
  judged: readonly Study[],
  calibration: number,
): Study[] =>
  (origin === 'bundled' ? judged.slice(0, witnessesWanted(calibration)) : []).map((study) => ({
    ...study,
    labels: study.labels.map((label, place) => (place < known ? label : NaN)),
  }));
