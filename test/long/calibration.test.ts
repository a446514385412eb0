// Calibration on about 1,000 images, measured on other patients, against Platt's curve fitted to the same images.
import { group, mean, range, shuffler, sum } from 'd3-array';
import { expect, test } from 'vitest';
import { readLabels } from '../../main/training/labels.ts';
import { prevalenceOf } from '../../models/cxr/comorbidity.ts';
import { seeded } from '../../models/engine/random.ts';
import { calibrate, fitCalibration, logit, sigmoid } from '../../models/metrics/calibration.ts';
import { minimise } from '../../models/metrics/newton.ts';
import { brierOf, constantBrier } from '../../models/metrics/reweighted.ts';
import { noShared, shared } from '../shared.ts';
import { MEMBERS, readPredictions } from './predictions.ts';

const DRAWS = 30;
const PATIENTS = 600;
/** A patient with this many images is taken for a sicker one. */
const SICKER = 10;

/** Logistic regression, with the slope held loosely near 1, moved to the prevalence by Bayes' rule. */
function fitPlatt(scores, labels, prevalence) {
  const [slope, intercept] = minimise(
    ([slope, intercept]) => {
      const fitted = scores.map((score) => sigmoid(slope * score + intercept));
      const moment = (power) => sum(fitted, (p, i) => p * (1 - p) * scores[i] ** power);
      const error = (power) => sum(fitted, (p, i) => (p - labels[i]) * scores[i] ** power);
      return {
        loss: 2 * (slope - 1) ** 2 - sum(fitted, (p, i) => Math.log(labels[i] ? p : 1 - p)),
        gradient: [error(1) + 4 * (slope - 1), error(0)],
        curvature: [
          [moment(2) + 4, moment(1)],
          [moment(1), moment(0)],
        ],
      };
    },
    [1, 0],
  );
  return { slope, intercept: intercept + logit(prevalence) - logit(mean(labels)) };
}

test.skipIf(noShared)(
  'a ceiling and priors give lower Brier scores, most of all on sicker patients',
  async () => {
    const { findings, cases, logits } = readPredictions();
    // That file has no test patient.
    const usable = new Set(
      (await readLabels(shared('cxr/all-labels.csv.gz'))).cases.map(({ image }) => image),
    );
    const images = cases
      .map((own, index) => ({
        ...own,
        scores: findings.map((_, finding) =>
          mean(
            range(MEMBERS),
            (member) => logits.data[(index * MEMBERS + member) * findings.length + finding],
          ),
        ),
      }))
      .filter(({ image }) => usable.has(image));
    const prevalence = prevalenceOf(images);
    const patients = [...group(images, ({ patient }) => patient).values()];
    const shuffle = shuffler(seeded(6));

    const trials = range(DRAWS).flatMap(() => {
      const drawn = shuffle(patients);
      const fitting = drawn.slice(0, PATIENTS).flatMap((own) => shuffle(own).slice(0, 3));
      const rest = drawn.slice(PATIENTS);
      const sites = [rest, rest.filter((own) => own.length >= SICKER)].map((site) => site.flat());
      return prevalence.flatMap((stated, finding) => {
        const columns = (some) => ['scores', 'labels'].map((key) => some.map((image) => image[key][finding]));
        if (sum(columns(fitting)[1]) < 20) return [];
        const [platt, hilum] = [fitPlatt, fitCalibration].map((fit) => {
          const curve = fit(...columns(fitting), stated);
          return sites.map(columns).map(([scores, labels]) => {
            const probabilities = scores.map((score) => calibrate(curve, score));
            return 1 - brierOf(probabilities, labels, stated)() / constantBrier(stated);
          });
        });
        return { platt, hilum };
      });
    });

    const [alike, sicker] = ['Like patients', 'Sicker patients'].map((name, site) => {
      const [platt, hilum] = ['platt', 'hilum'].map((fit) => ({
        skill: mean(trials, (trial) => trial[fit][site]),
        worseThanConstant: mean(trials, (trial) => Number(trial[fit][site] <= 0)),
      }));
      console.log(name, `${trials.length} fits`, { platt, hilum });
      return { platt, hilum };
    });
    expect(alike.hilum.skill).toBeGreaterThan(alike.platt.skill);
    expect(sicker.hilum.skill).toBeGreaterThan(sicker.platt.skill + 0.01);
    expect(sicker.hilum.worseThanConstant).toBeLessThan(0.6 * sicker.platt.worseThanConstant);
  },
);
