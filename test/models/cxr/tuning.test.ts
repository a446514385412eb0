import { deviation, range } from 'd3-array';
import { randomNormal } from 'd3-random';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BUNDLED_PACK } from '../../../main/locations.ts';
import { compareScreening } from '../../../models/cxr/tuning/comparison.ts';
import { suggestDepth } from '../../../models/cxr/tuning/depth.ts';
import { withCorrections, withFinding } from '../../../models/cxr/tuning/draft.ts';
import { FREEDOM, refit } from '../../../models/cxr/tuning/refit.ts';
import { meanAucOf, scoreCases } from '../../../models/cxr/tuning/scoring.ts';
import { settle } from '../../../models/cxr/tuning/settle.ts';
import { row } from '../../../models/engine/arrays.ts';
import { seeded } from '../../../models/engine/random.ts';
import { calibrate } from '../../../models/metrics/calibration.ts';
import { readPack } from '../../../models/packs/pack.ts';
import { compareCoding } from '../../../models/text/comparison.ts';
import { byField } from '../../../models/text/fields.ts';
import { COMMON, inventStudies } from '../../main/tuning/invented.ts';

const pack = await readPack(BUNDLED_PACK);
const names = pack.manifest.findings.map(({ name }) => name);
const featuresOf = (data) => [{ shape: [5, data.length / 5], data }];
const casesOf = (count, name) =>
  inventStudies(pack, count, name).map(({ patientId, present, features }) => ({
    patient: patientId,
    labels: names.map((each) => Number(present.includes(each))),
    images: [features],
  }));

const FINDING = {
  name: 'Mass',
  prevalence: 0.1,
  fused: true,
  calibration: { slope: 1, intercept: 0 },
  threshold: 0.5,
  proven: true,
  validation: {
    auc: { value: 0.8, low: 0.7, high: 0.9 },
    positives: 50,
    sensitivity: 0.5,
    falsePositiveRate: 0.05,
  },
};

/** One finding's scores, whose positives stand `gap` deviations higher. */
function scored(positives, negatives, gap, name = 'scores') {
  const noise = randomNormal.source(seeded(name))();
  return range(positives + negatives).map((index) => {
    const label = Number(index < positives);
    return { patient: `P${index}`, labels: [label], logits: [gap * label + noise() - 2] };
  });
}

describe('settling', () => {
  const settled = (before, after, specificity = 0.95, finding = FINDING) =>
    settle(
      { ...pack.manifest, specificity: 0.95, findings: [finding] },
      { before, after, prevalence: [0.2], specificity },
    ).findings[0];

  test('a finding with too few positives keeps all that it had', () => {
    const cases = scored(9, 200, 3);
    expect(settled(cases, cases)).toEqual(FINDING);
  });

  test('changed scores lose their proof until the site has 20 positives and a lower bound of 0.65', () => {
    const proven = (positives, gap) =>
      settled(scored(positives, 200, gap, 'old'), scored(positives, 200, gap)).proven;
    expect([proven(19, 5), proven(20, 5), proven(60, 0.3)]).toEqual([false, true, false]);
  });

  test('unchanged scores keep their proof unless the site refutes it, and gain none from a few cases', () => {
    const [weak, useless, few] = [scored(20, 200, 0.4), scored(100, 200, 0), scored(15, 200, 5)];
    expect(settled(weak, weak)).toMatchObject({
      proven: true,
      validation: { positives: 50, counted: { positives: 20, negatives: 200 } },
    });
    expect(settled(useless, useless).proven).toBe(false);
    expect(settled(few, few, 0.95, { ...FINDING, proven: false }).proven).toBe(false);
  });

  test('the operating point meets the specificity that was asked for', () => {
    fc.assert(
      fc.property(fc.integer({ min: 50, max: 94 }), fc.nat(30), (percent, positives) => {
        const cases = scored(positives, 100, 2);
        const { calibration, threshold } = settled(cases, cases, percent / 100);
        const flagged = cases.filter(
          ({ labels, logits }) => !labels[0] && calibrate(calibration, logits[0]) > threshold,
        );
        expect(flagged).toHaveLength(100 - percent);
      }),
      { numRuns: 10 },
    );
  });
});

describe('comparing', () => {
  const compared = (live, candidate, changes = {}) =>
    compareScreening(
      'live',
      [
        {
          name: 'Mass',
          live: { finding: FINDING, logits: live.map(({ logits }) => logits[0]) },
          candidate: {
            finding: { ...FINDING, ...changes },
            logits: candidate.map(({ logits }) => logits[0]),
          },
        },
      ],
      live,
    );
  const [poor, good] = [scored(40, 160, 0.5), scored(40, 160, 3)];

  test('tells better from worse, the same, and a difference that may be chance', () => {
    const pairs = [
      [poor, good],
      [good, poor],
      [good, good],
      [good, scored(40, 160, 3, 'again')],
    ];
    expect(pairs.map((pair) => compared(...pair).mean.verdict)).toEqual([
      'better',
      'worse',
      'same',
      'cannot tell',
    ]);
  });

  test('cannot tell from few patients, however many studies they have', () => {
    expect(compared(scored(19, 160, 0), scored(19, 160, 5)).rows[0].verdict).toBe('cannot tell');
    const regulars = poor.map((each, index) => ({ ...each, patient: `P${index >> 2}` }));
    expect(compared(regulars, good).summary).toMatch(/^Cannot tell.*20 held-out patients/);
  });

  test('judges a recalibration by its Brier score, and says what loses its proof', () => {
    const { mean, summary } = compared(good, good, {
      calibration: { slope: 1, intercept: 3 },
      proven: false,
    });
    const brier = (shift) =>
      good.reduce(
        (sum, { labels, logits }) => sum + (1 / (1 + Math.exp(-logits[0] - shift)) - labels[0]) ** 2,
        0,
      ) / 200;
    expect(mean.brier.value).toBeCloseTo(brier(3) - brier(0), 10);
    expect(summary).toMatch(/^Worse.*Mass would be unproven/);
  });

  test('compares coding by accuracy on the labelled fields', () => {
    const coding = (code) => byField(() => ({ code, review: false }));
    const verdict = (mended) =>
      compareCoding(
        'live',
        range(50).map((index) => ({
          patient: `P${index}`,
          labels: { site: 'C50' },
          live: coding(index < mended ? 'C34' : 'C50'),
          candidate: coding('C50'),
        })),
      );
    expect([0, 5, 10].map((mended) => verdict(mended).mean.verdict)).toEqual([
      'same',
      'cannot tell',
      'better',
    ]);
    expect(verdict(10).rows.slice(0, 2)).toMatchObject([
      { live: { value: 0.8 } },
      { live: null, verdict: 'cannot tell' },
    ]);
  });
});

test('the suggested depth grows with the cases', () => {
  const depthAt = (studies) => {
    const supplies = [0.2, 0.03].map((prevalence) => {
      const part = (share) => ({
        positives: prevalence * share * studies,
        negatives: (1 - prevalence) * share * studies,
      });
      return { proven: true, training: part(0.6), calibration: part(0.2) };
    });
    return suggestDepth(supplies, 0.6 * studies, 0.95).depth;
  };
  // Only the last has 20 calibration positives for the rarer finding.
  expect([100, 300, 600, 1000, 3300, 3400].map(depthAt)).toEqual([
    null,
    'recalibrate',
    'heads',
    'scanner',
    'scanner',
    'networks',
  ]);
});

describe('changing a pack', () => {
  const unseen = casesOf(150, 'unseen');
  const logitsOf = async (draft) =>
    (await scoreCases(draft, unseen.slice(0, 3), featuresOf)).map(({ logits }) => logits);

  test("a study's score is the highest among its images", async () => {
    const [a, b] = await logitsOf(pack);
    const [both] = await scoreCases(
      pack,
      [{ ...unseen[0], images: [unseen[0].images[0], unseen[1].images[0]] }],
      featuresOf,
    );
    expect(both.logits).toEqual(a.map((score, place) => Math.max(score, b[place])));
  });

  test('a new finding leaves the others as they were', async () => {
    const cases = unseen.map((each) => ({ ...each, labels: [...each.labels, each.labels[0]] }));
    const [before, after] = [await logitsOf(pack), await logitsOf(withFinding(pack, 'Own', cases))];
    expect(after[0]).toEqual([...before[0].map((score) => expect.closeTo(score, 5)), expect.any(Number)]);
  });

  test('an edge takes the matrix that the edge network gave for its κ, and a removed one goes both ways', () => {
    const { edges } = pack.manifest.graph;
    const [{ from, to }, { kappa }] = [edges[0], edges.at(-1)];
    const set = withCorrections(pack, [{ between: [from, to], kappa }]);
    const last = ({ fusion, manifest }) =>
      row(fusion['residual.layer0.messages'], manifest.graph.edges.length - 1);
    expect(set.manifest.graph.edges.at(-1)).toEqual({ from: to, to: from, kappa });
    expect([...last(set).data]).toEqual([...last(pack).data].map((value) => expect.closeTo(value, 6)));
    const parted = withCorrections(set, [{ between: [to, from], kappa: null }]).manifest.graph.edges;
    expect(parted).toEqual(
      edges.filter((edge) => ![from, to].every((end) => [edge.from, edge.to].includes(end))),
    );
  });

  test('a few wrong cases cannot wreck the heads, and move no other finding', async () => {
    const learning = names.map((name) => COMMON.includes(name));
    const wrong = casesOf(12, 'few').map((each) => ({
      ...each,
      labels: each.labels.map((label) => 1 - label),
    }));
    const freedom = learning.map((learns) => (learns ? FREEDOM.known : FREEDOM.none));
    const refitted = await refit(pack, wrong, featuresOf, {
      learning,
      freedom,
      report() {},
      async look() {},
    });
    const [before, after] = [
      await scoreCases(pack, unseen, featuresOf),
      await scoreCases(refitted, unseen, featuresOf),
    ];
    expect(meanAucOf(after)).toBeGreaterThan(meanAucOf(before) - 0.03);
    const moved = names.filter(
      (_, place) => deviation(after, ({ logits }, i) => logits[place] - before[i].logits[place]) > 0.01,
    );
    expect(moved.sort()).toEqual(COMMON.toSorted());
  });
});
