import { range } from 'd3-array';
import { randomNormal } from 'd3-random';
import { describe, expect, test } from 'vitest';
import { linksOf } from '../../../main/evaluation/chord.ts';
import { forest } from '../../../main/evaluation/plots.ts';
import { reportOf } from '../../../main/evaluation/report.ts';
import { measure } from '../../../main/evaluation/result.ts';
import { seeded } from '../../../models/engine/random.ts';
import { aucOf } from '../../../models/metrics/auc.ts';
import { sigmoid } from '../../../models/metrics/calibration.ts';

const ODD = `<img src="x" onerror='1'> & co`;

const labels = {
  form: 'plain',
  findings: ['Mass', ODD, 'Rare', 'Never'],
  problems: [],
  laterals: 0,
  cases: range(240).map((index) => ({
    image: `private-${index}.png`,
    patient: `private-${index >> 1}`,
    labels: [
      Number(index % 3 === 0),
      index < 20 ? NaN : Number(index % 5 === 0),
      Number(index % 60 === 1),
      0,
    ],
    sex: index < 120 ? 'F' : 'M',
    age: [17.9, 18, 39.9, 60, undefined, 60, 60][index % 7],
  })),
};

/** A pack that sees each named finding with the given strength, which may depend on the case. */
function run(id, strengths, { cases = labels.cases, manifest, finding } = {}) {
  const normal = randomNormal.source(seeded(id))();
  const names = Object.keys(strengths);
  const scoresOf = (item) => {
    const fusion = names.map((name) => {
      const place = labels.findings.findIndex((each) => each.toLowerCase() === name.toLowerCase());
      return (item.labels[place] ? strengths[name](item) : 0) + normal() - 2;
    });
    const logits = {
      member: fusion.map(() => normal()),
      average: fusion,
      residual: fusion,
      literal: fusion,
      fusion,
    };
    return { probabilities: fusion.map(sigmoid), logits };
  };
  const calibration = { slope: 1, intercept: 0 };
  return {
    id,
    notScreened: labels.cases.length - cases.length,
    scores: new Map(cases.map((item) => [item.image, scoresOf(item)])),
    manifest: {
      findings: names.map((name) => ({
        name,
        prevalence: 0.2,
        threshold: 0.4,
        fused: true,
        proven: true,
        calibration,
        ...finding,
      })),
      graph: { edges: [{ from: 0, to: 1, kappa: 0.3 }] },
      fusion: { form: 'residual' },
      ...manifest,
    },
  };
}

const STRENGTHS = { [ODD]: () => 3, Mass: ({ sex }) => (sex === 'F' ? 4 : 0), Rare: () => 9, Never: () => 0 };
const own = run('ours', STRENGTHS);
const pageOf = ({ result, curves }, { manifest } = own) =>
  reportOf({ result, curves: curves(), manifest, labels: `${ODD}.csv` });

describe('results by group', () => {
  const { subgroups } = measure(labels, own).result;

  test('hold every case once, and leave out what no case states', () => {
    expect(subgroups.map(({ by, group, images }) => [by, group, images])).toEqual([
      ['sex', 'Female', 120],
      ['sex', 'Male', 120],
      ['age', 'Under 18', 35],
      ['age', '18 to 39', 69],
      ['age', '60 and over', 102],
      ['age', 'Not stated', 34],
    ]);
  });

  test("show a failure in one sex, from that sex's cases alone", () => {
    const [female, male] = subgroups.map(({ findings }) => findings[1]);
    const men = labels.cases.slice(120);
    const alone = aucOf(
      men.map(({ image }) => own.scores.get(image).logits.fusion[1]),
      men.map((item) => item.labels[0]),
    );
    expect(male).toMatchObject({ finding: 'Mass', positives: 40, auc: { value: alone() } });
    expect(female.auc.low).toBeGreaterThan(male.auc.high);
  });

  test('take their means over the same findings, and a tiny group has none', () => {
    const cases = labels.cases.map((item, index) => ({
      ...item,
      view: index < 30 ? 'AP' : index < 236 ? 'PA' : undefined,
    }));
    const [pa, ap, unstated] = measure({ ...labels, cases }, own).result.subgroups.slice(-3);
    expect(ap.findings.map(({ positives }) => positives)).toEqual([2, 10, 1, 0]);
    for (const { mean, findings } of [pa, ap]) expect(mean).toEqual({ findings: 1, auc: findings[1].auc });
    expect(unstated.mean).toEqual({ findings: 0, auc: null });
  });
});

test('packs are compared by name, on the images that both screened', () => {
  const strengths = { rare: () => -9, MASS: () => 9, Other: () => 0, [ODD]: () => 0 };
  const { images, against } = measure(
    labels,
    own,
    run('theirs', strengths, { cases: labels.cases.slice(0, 210) }),
  ).result;
  expect([images, against.pack, against.images, against.mean.findings]).toEqual([240, 'theirs', 210, 2]);
  expect(against.findings.map(({ finding, positives, verdict }) => [finding, positives, verdict])).toEqual([
    [ODD, 38, 'better'],
    ['Mass', 70, 'worse'],
    ['Rare', 4, 'cannot tell'],
  ]);
  expect(measure(labels, own, own).result.against.mean).toMatchObject({
    gain: { low: 0, high: 0 },
    verdict: 'cannot tell',
  });
});

test("a pack that saw NIH's images is not independent on NIH's form or NIH's file names", async () => {
  const saw = (file) => run('imported', STRENGTHS, { cases: file.cases, manifest: { sawAllOf: ['NIH'] } });
  const inForm = { ...labels, form: 'NIH' };
  const named = {
    ...labels,
    cases: labels.cases.map((item, index) => ({ ...item, image: `00000${100 + index}_000.png` })),
  };
  expect([labels, inForm, named].map((file) => measure(file, saw(file)).result.notIndependent)).toEqual([
    null,
    'NIH',
    'NIH',
  ]);
  const asRival = measure(inForm, own, saw(inForm));
  expect([asRival.result.notIndependent, asRival.result.against.notIndependent]).toEqual([null, 'NIH']);
  expect(await pageOf(asRival)).toMatch(/Not independent\.<\/strong> imported was trained on NIH/);
});

describe('the page', () => {
  test('keeps names as text, names no patient or image, and needs nothing else', async () => {
    const page = await pageOf(measure(labels, { ...own, id: ODD }, { ...own, id: ODD }));
    expect(page).toContain('&lt;img src=&quot;x&quot; onerror=&#39;1&#39;&gt; &amp; co');
    expect(page).not.toMatch(
      /<(img|script|link|iframe)|href|url\(|@import|private|NaN|undefined|Infinity|not independent/i,
    );
    expect(page.match(/aria-label="(ROC|Calibration|Chord)/g)).toHaveLength(3 + 3 + 1);
    expect(page).toContain('chosen on these same images');
  });

  test('gives no Brier score or calibration plot for scores that are no probabilities', async () => {
    const imported = run('imported', STRENGTHS, {
      finding: { calibration: { midpoint: 0.1 } },
      manifest: { graph: { edges: [] } },
    });
    const measured = measure(labels, imported);
    expect(measured.result.findings.map(({ brier }) => brier)).toEqual([null, null, null, null]);
    expect(await pageOf(measured, imported)).not.toMatch(/aria-label="(Calibration|Chord)/);
  });

  test('ends an interval that leaves its scale in an arrow, and keeps it in view', () => {
    const { bar } = forest([{ value: 0, low: -0.02, high: 0.02 }]);
    const drawn = (low, value, high) => String(bar({ low, value, high }, false));
    expect(drawn(-0.01, 0, 0.02)).toMatch(/M-27.0,0H54.0" \/><circle/);
    expect(drawn(-0.01, 0, 0.3)).toMatch(/M-27.0,0H54.0.*M54.0,0h8.*<circle/s);
    expect(drawn(-0.5, -0.3, -0.1)).toMatch(/^(?!.*<circle).*M-54.0,0h-8/s);
  });

  test('draws a pair of findings once, by its stronger edge', () => {
    const edge = (from, to, kappa) => ({ from, to, kappa });
    expect(linksOf([edge(0, 1, 0.1), edge(1, 0, 0.2), edge(2, 0, -0.3), edge(2, 1, 0)])).toEqual([
      edge(2, 0, -0.3),
      edge(1, 0, 0.2),
    ]);
  });
});
