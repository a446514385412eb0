// Explains an image's scores from the pass that gave them.
import { range } from 'd3-array';
import { mapValues, row } from '../../engine/arrays.ts';
import { compile, constant, type Program } from '../../engine/program.ts';
import * as tf from '../../engine/tf.ts';
import type { Network } from '../../engine/trace.ts';
import { calibrate, calibratedLogit } from '../../metrics/calibration.ts';
import type { Pack } from '../../packs/pack.ts';
import { plainAverage, VIEWS } from '../ensemble.ts';
import type { Explanation, FindingExplanation } from '../explanation.ts';
import type { Pass } from '../passes.ts';
import { listed, numbered, type Scores } from '../screener.ts';
import { isShown } from '../shown.ts';
import { activations, oneHot, overImage, predictions, reported } from './activation.ts';
import { rounded, toHeatmap } from './heatmap.ts';

type Output = 'activations' | 'members' | 'without';

/**
 * [findings, findings] of logits. Row j is what the pack would report if every prediction for finding j were its
 * usual one: its mean on the validation patients.
 */
function withoutEach(pack: Pack, logits: tf.Tensor): tf.Tensor {
  const count = pack.manifest.findings.length;
  const usual = constant(pack.fusion[`${pack.manifest.fusion.form}.centre`]);
  const replaced = tf.reshape(oneHot(range(count), count), [count, 1, count]);
  return reported(pack, tf.add(logits, tf.mul(tf.sub(usual, logits), replaced)));
}

const explaining =
  (pack: Pack): Network<string, Output> =>
  (inputs) => {
    const features = listed('features', inputs).map((own) => tf.reshape(own, [1, ...own.shape]));
    const logits = predictions(pack, features);
    return {
      activations: activations(pack, features, listed('cells', inputs)),
      members: plainAverage(tf.reshape(logits, [pack.manifest.members.length, VIEWS, -1])),
      without: withoutEach(pack, logits),
    };
  };

/** Significant ones, since a rare finding's probability is still turned back into a logit. */
const PROBABILITY_DIGITS = 6;

/** Its program is compiled on first use, so plain screening never waits for it. */
export function createExplainer(pack: Pack): (pass: Pass, scores: Scores) => Promise<Explanation> {
  const { findings, graph } = pack.manifest;
  let program: Promise<Program<string, Output>> | undefined;
  return async ({ features, cells }, { logits }) => {
    const inputs = { ...numbered('features', features), ...numbered('cells', cells) };
    program ??= compile(
      explaining(pack),
      mapValues(inputs, ({ shape }) => shape),
      'cpu',
      { manner: 'tiny' },
    );
    const { activations, members, without } = await (await program).run(inputs);
    return {
      pack: pack.id,
      findings: findings
        .map(({ name, calibration }, index): FindingExplanation => {
          const probability = (logit: number): number =>
            Number(calibrate(calibration, logit).toPrecision(PROBABILITY_DIGITS));
          const each = range(members.shape[0]).map((member) => row(members, member).data[index]);
          const neighbours = graph.edges
            .filter(({ from, to }) => to === index && isShown(findings[from]))
            .map(({ from }) => ({
              name: findings[from].name,
              moved: rounded(
                calibratedLogit(calibration, logits.fusion[index]) -
                  calibratedLogit(calibration, row(without, from).data[index]),
                5,
              ),
            }));
          return {
            name,
            average: probability(logits.average[index]),
            spread: [probability(Math.min(...each)), probability(Math.max(...each))],
            neighbours,
            map: toHeatmap(overImage(activations, index)),
          };
        })
        .filter(isShown),
    };
  };
}
