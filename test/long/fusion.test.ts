// The fusion on five DenseNets' published scores, fitted on each half of the patients and measured on the other.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { interval } from '../../main/cli/evaluate.ts';
import { scoresOf, splitByPatient } from '../../models/cxr/cases.ts';
import { describePopulation, strongestEdges } from '../../models/cxr/comorbidity.ts';
import { compareModels } from '../../models/cxr/comparison.ts';
import { plainAverage } from '../../models/cxr/ensemble.ts';
import { fuse } from '../../models/cxr/fusion.ts';
import { Recipe } from '../../models/cxr/recipe.ts';
import { fitFusion } from '../../models/cxr/training/fusion.ts';
import { mapValues, take } from '../../models/engine/arrays.ts';
import { constant, runOnce } from '../../models/engine/program.ts';
import { noShared } from '../shared.ts';
import { python } from './oracle.ts';
import { MEMBERS, readPredictions } from './predictions.ts';

function readHalves() {
  const { findings, cases, logits } = readPredictions();
  const halves = splitByPatient(cases, [1, 1], 'predictions').map((indices) => ({
    cases: indices.map((index) => cases[index]),
    logits: take(logits, indices),
  }));
  return { findings, halves };
}

describe.skipIf(noShared).each([0, 1])('the default fusion, fitted on half %i', (half) => {
  const recipe = Recipe.parse({});
  const scores = {};
  let findings, fitting, heldOut;

  function gainOf(name, other) {
    const rivals = findings.map((finding, index) => ({
      finding,
      scores: scoresOf(scores[name], index),
      otherScores: scoresOf(scores[other], index),
    }));
    const { images, patients, mean, findings: each } = compareModels(heldOut.cases, rivals);
    const positives = each.map(({ positives }) => positives);
    console.log(
      `${name} ${interval(mean.auc)}, ${other} ${interval(mean.otherAuc)}: ${interval(mean.gain, 'exceptZero', 4)}`,
      `(${mean.findings} findings, ${images} images, ${patients} patients; positives ${positives.join(' ')})`,
    );
    return mean.gain;
  }

  beforeAll(async () => {
    const read = readHalves();
    [findings, fitting, heldOut] = [read.findings, read.halves[half], read.halves[1 - half]];
    const edges = strongestEdges(describePopulation(fitting.cases).kappa, recipe.fusion.neighbours);
    const onHeldOut = async (method) =>
      (await runOnce(({ logits }) => ({ scores: method(logits) }), { logits: heldOut.logits }, 'cpu')).scores;
    scores.average = await onHeldOut(plainAverage);
    for (const form of ['residual', 'literal']) {
      const { weights, steps } = await fitFusion(
        form,
        fitting.logits,
        fitting.cases,
        edges,
        recipe,
        () => {},
      );
      console.log(`${form}: ${steps} steps`);
      scores[form] = await onHeldOut((logits) => fuse(form, mapValues(weights, constant), edges, logits));
    }
  }, 1_800_000);

  test('is above the plain average, and above the literal form', () => {
    const [own, literal] = [gainOf(recipe.fusion.form, 'average'), gainOf('literal', 'average')];
    expect(own.low).toBeGreaterThan(0);
    expect(own.value).toBeGreaterThan(literal.value);
  });

  test.skipIf(!python)("is within 0.003 of scikit-learn's logistic regression, or better", () => {
    const input = JSON.stringify({
      members: MEMBERS,
      labels: fitting.cases.map(({ labels }) => labels),
      ...mapValues({ fitting, heldOut }, ({ logits }) => [...logits.data]),
    });
    const answer = execFileSync(python, [join(import.meta.dirname, 'fusion-oracle.py')], {
      input,
      maxBuffer: Infinity,
    });
    scores.regression = { shape: scores.average.shape, data: JSON.parse(answer) };
    // A broken peer would be easy to match.
    expect(gainOf('regression', 'average').value).toBeGreaterThan(-0.005);
    expect(gainOf(recipe.fusion.form, 'regression').value).toBeGreaterThanOrEqual(-0.003);
  });
});
