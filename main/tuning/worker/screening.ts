// A screening run: learn from the training patients, settle on the calibration patients, and only then compare.
import { rm } from 'node:fs/promises';
import { isShown } from '../../../models/cxr/shown.ts';
import { compareScreening } from '../../../models/cxr/tuning/comparison.ts';
import { withCorrections, withFinding } from '../../../models/cxr/tuning/draft.ts';
import { FREEDOM, refit } from '../../../models/cxr/tuning/refit.ts';
import { meanAucOf, scoreCases } from '../../../models/cxr/tuning/scoring.ts';
import { settle } from '../../../models/cxr/tuning/settle.ts';
import { chooseDevice, type DeviceChoice } from '../../../models/engine/device.ts';
import type { Comparison } from '../../../models/metrics/comparison.ts';
import { readPack, writePack, type Pack } from '../../../models/packs/pack.ts';
import { identify, warningFor } from '../../evaluation/independence.ts';
import { messageOf, Refusal } from '../../refusal.ts';
import { placeOf, withLabels } from '../../training/labels.ts';
import { madeBy } from '../../training/provenance.ts';
import { candidateFolder, featureKey } from '../folders.ts';
import type { ScreeningJob } from '../job.ts';
import { withNewRanges } from './eight-bit.ts';
import { openImages, type Bench, type Cases, type Images } from './images.ts';
import type { Journal } from './journal.ts';
import { loaded, tunedName } from './loaded.ts';
import { retrainNetworks } from './networks.ts';
import { describeTrial, tryScanner } from './scanner.ts';

/** The AUC curve is drawn from this many calibration studies. It is only watched, and decides nothing. */
const WATCHED = 300;

function some(cases: Cases, role: string): Cases {
  if (cases.length === 0) throw new Refusal(`None of the ${role} images can be screened.`);
  return cases;
}

const census = (cases: Cases): object => ({
  studies: cases.length,
  patients: new Set(cases.map(({ patient }) => patient)).size,
});

/** Gives what the comparison's summary should add. */
async function makeCandidate(
  live: Pack,
  job: ScreeningJob,
  bench: Bench,
  journal: Journal,
): Promise<string[]> {
  const { corrections, findings, prevalence, specificity } = job;
  const known = live.manifest.findings.length;
  const onlyNew = findings.map((_, place) => place >= known);
  let { depth, learning } = job;
  let images: Images = openImages(live, featureKey(live.manifest), bench);
  let { training, calibration } = job.cases;
  if (depth === 'scanner' || depth === 'networks')
    calibration = await images.withPixels(calibration, 'Reading the calibration images');
  calibration = some(await images.withFeatures(calibration, 'Scoring the calibration images'), 'calibration');
  const before = await scoreCases(live, calibration, images.featuresOf);
  const watched = calibration.slice(0, WATCHED);

  const trial = depth === 'scanner' ? await tryScanner(live, calibration, before, images, bench) : undefined;
  if (trial?.kept) {
    [images, learning] = [trial.kept.images, onlyNew];
    const witnesses = await images.withFeatures(job.witnesses, 'Scoring the training images');
    calibration = [...calibration, ...witnesses];
  } else if (trial) depth = learning.includes(true) ? 'heads' : 'recalibrate';

  let pack = withCorrections(trial?.kept?.pack ?? live, corrections);
  for (const name of findings.slice(known)) pack = withFinding(pack, name, training);
  if (depth === 'networks') {
    journal.plot('auc', 0, meanAucOf(await scoreCases(pack, watched, images.featuresOf)));
    training = some(await images.withPixels(training, 'Reading the training images'), 'training');
    const lesson = { training, watched, pixelsOf: images.pixelsOf, device: await bench.device() };
    pack = await retrainNetworks(pack, job, lesson, journal);
    pack = await withNewRanges(pack, live, calibration, images, bench);
    images = openImages(pack, 'retrained', bench);
    await images.withFeatures(calibration, 'Scoring the calibration images anew');
    // A new head starts from nothing, and needs more steps than the networks may take.
    learning = onlyNew;
  }
  if (depth !== 'recalibrate' && learning.includes(true)) {
    const { featuresOf } = images;
    const plot: Journal['plot'] =
      depth === 'networks' || depth === 'scanner' ? () => undefined : (...point) => journal.plot(...point);
    training = some(await images.withFeatures(training, 'Scoring the training images'), 'training');
    pack = await refit(pack, training, featuresOf, {
      learning,
      freedom: learning.map((learns, place) =>
        !learns || depth === 'graph' ? FREEDOM.none : FREEDOM[place < known ? 'known' : 'new'],
      ),
      report(progress) {
        journal.report(progress);
        plot('loss', progress.done / progress.total, progress.loss);
      },
      look: async (draft, share) =>
        plot('auc', share, meanAucOf(await scoreCases(draft, watched, featuresOf))),
    });
  }

  journal.report({ stage: 'Calibrating', done: 0, total: 1 });
  const after = await scoreCases(pack, calibration, images.featuresOf);
  if (trial?.kept)
    for (const [share, scores] of [before, after].entries())
      journal.plot('auc', share, meanAucOf(scores.slice(0, watched.length)));
  const provenance = {
    ...madeBy('finetune'),
    start: { source: live.id, provenance: live.manifest.provenance },
    depth,
    source: job.source,
    training: census(depth === 'networks' || learning.includes(true) ? training : []),
    calibration: census(calibration),
    epochs: depth === 'networks' ? job.epochs : undefined,
    refitted: depth === 'heads' ? findings.filter((_, place) => learning[place]) : undefined,
    scanner: trial && { agreement: trial.agreement, gain: trial.gain },
    added: findings.slice(known),
    edges: corrections.map(({ between, kappa }) => ({
      between: between.map((place) => findings[place]),
      kappa,
    })),
  };
  const manifest = settle(pack.manifest, { before, after, prevalence, specificity });
  await rm(candidateFolder(job.data), { recursive: true, force: true });
  await writePack(
    candidateFolder(job.data),
    { ...manifest, name: tunedName(manifest.name), provenance },
    pack,
  );
  return trial ? [describeTrial(trial)] : [];
}

async function compare(
  packs: readonly Pack[],
  { findings, cases, collections, rival }: ScreeningJob,
  bench: Bench,
  notes: readonly string[],
): Promise<Comparison> {
  const keys = packs.map(({ manifest }) => featureKey(manifest));
  const images = packs.map((pack, side) => openImages(pack, keys[side], bench));
  let heldOut = cases.comparison;
  // A candidate frames its images as its parent does, so they need decoding only once.
  if (!rival && keys[0] !== keys[1])
    heldOut = await images[0].withPixels(heldOut, 'Reading the held-out images');
  for (const [side, stage] of ['Scoring the held-out images', 'Scoring them with the candidate'].entries())
    heldOut = await images[side].withFeatures(heldOut, stage);
  bench.report({ stage: 'Comparing', done: 0, total: 1 });
  const scored = [
    await scoreCases(packs[0], heldOut, images[0].featuresOf),
    await scoreCases(packs[1], heldOut, images[1].featuresOf),
  ];
  const shown = findings.filter((name) => isShown({ name }));
  const contests = shown.map((name) => {
    const [live, candidate] = packs.map(({ manifest }, side) => {
      const place = placeOf(
        name,
        manifest.findings.map((finding) => finding.name),
      );
      return place < 0
        ? undefined
        : { finding: manifest.findings[place], logits: scored[side].map(({ logits }) => logits[place]) };
    });
    return { name, live, candidate };
  });
  const comparison = compareScreening(
    packs[0].id,
    contests,
    withLabels(
      heldOut,
      shown.map((name) => findings.indexOf(name)),
    ),
  );
  const warnings = packs.flatMap((pack) => warningFor(identify(collections, pack)));
  return { ...comparison, summary: [comparison.summary, ...notes, ...warnings].join(' ') };
}

export async function tuneScreening(job: ScreeningJob, journal: Journal): Promise<Comparison> {
  // Refitting on cached features needs no device, and should not wait for a trial of the GPU.
  let choice: Promise<DeviceChoice> | undefined;
  const device: Bench['device'] = async () =>
    (await (choice ??= chooseDevice(job.device).catch(refuseDevice))).device;
  const bench = { ...journal, data: job.data, device, precision: job.precision };
  const live = await loaded(job.live, readPack);
  const notes = job.rival ? [] : await makeCandidate(live, job, bench, journal);
  // From its files, so that what is compared is what would go live.
  const candidate = await (job.rival ? loaded(job.rival, readPack) : readPack(candidateFolder(job.data)));
  return compare([live, candidate], job, bench, notes);
}

function refuseDevice(cause: unknown): never {
  throw new Refusal(messageOf(cause), { cause });
}
