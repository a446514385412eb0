// From a request to the job that the worker runs: gathers the cases, records their roles, and fills the cache.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { prevalenceOf } from '../../models/cxr/comorbidity.ts';
import type { Report } from '../../models/engine/progress.ts';
import { mapValues } from '../../models/engine/arrays.ts';
import { Manifest } from '../../models/packs/manifest.ts';
import { DEFAULT_TARGET } from '../../models/text/fields.ts';
import type { CodingSettings } from '../coding/registry.ts';
import { readTables } from '../coding/tables.ts';
import { Refusal } from '../refusal.ts';
import type { DataFolder } from '../store/folder.ts';
import { placeOf } from '../training/labels.ts';
import type { Problem } from '../training/table.ts';
import { cachedFile, corpusFile, featureKey, keepInCache, tuningCache } from './folders.ts';
import type { PackPlace, ScreeningJob, TuningJob } from './job.ts';
import type { Shelf, Shelved } from './packs/shelf.ts';
import { depthOf, planCoding, planScreening, specificityFor, type Plan, type Planned } from './plan.ts';
import type { TuningRequest } from './request.ts';
import { recordRoles, type Usable } from './roles.ts';
import { labelledReports, type LabelledReport } from './sources/reports.ts';
import {
  labelledFolder,
  signedStudies,
  withDigests,
  type LabelledStudy,
  type StudySource,
} from './sources/studies.ts';
import { witnessesOf } from './witnesses.ts';

export interface Workshop extends CodingSettings {
  readonly folder: DataFolder;
  readonly shelf: Shelf;
}

/** A request, with all that must stay the same if it is resumed. */
export interface Order {
  readonly request: TuningRequest;
  /** The ID of the pack that was live. */
  readonly live: string;
  readonly startedAt: string;
}

type Engine = Pick<ScreeningJob, 'device' | 'precision'>;

const studiesFor = (
  folder: DataFolder,
  { request: { labels, images }, startedAt }: Order,
): Promise<StudySource> =>
  labels === undefined ? signedStudies(folder, startedAt) : labelledFolder(labels, images);

const planReports = async (
  { folder: { db }, tables }: Workshop,
  { request }: Order,
): Promise<Planned<LabelledReport>> =>
  planCoding(db, await labelledReports(db, await readTables(tables), request.labels), request);

export async function planFor(workshop: Workshop, order: Order): Promise<Plan> {
  const { folder, shelf } = workshop;
  const { task, manifest } = shelf.find(order.live);
  if (task === 'reports') return (await planReports(workshop, order)).plan;
  return (
    await planScreening(folder.db, await studiesFor(folder, order), Manifest.parse(manifest), order.request)
  ).plan;
}

/** Roles are on record before anything learns from a case. */
async function commit({ db, path }: DataFolder, { plan, used }: Planned<Usable>): Promise<void> {
  if (plan.obstacle !== null) throw new Refusal(plan.obstacle);
  await recordRoles(db, used);
  await mkdir(tuningCache(path), { recursive: true, mode: 0o700 });
}

/** Copies the features that screening stored, wherever the pack that made them has the live pack's trunks. */
async function cacheEvidence(
  { folder, shelf }: Workshop,
  live: Manifest,
  hashes: readonly string[],
): Promise<void> {
  const key = featureKey(live);
  const alike = shelf
    .all()
    .filter(({ task, manifest }) => task === 'cxr' && featureKey(Manifest.parse(manifest)) === key)
    .map(({ id }) => id);
  for (const hash of hashes) {
    const evidence = await folder.db
      .selectFrom('evidence')
      .select('features')
      .where('instance', '=', hash)
      .where('pack', 'in', alike)
      .executeTakeFirst();
    if (evidence) await keepInCache(cachedFile(folder.path, hash, key), Buffer.from(evidence.features));
  }
}

async function screeningJob(
  workshop: Workshop,
  order: Order,
  { live, rival }: { live: Shelved; rival?: Shelved },
  report: Report,
): Promise<Omit<ScreeningJob, 'data' | 'live' | keyof Engine> & { problems: readonly Problem[] }> {
  const { request } = order;
  const manifest = Manifest.parse(live.manifest);
  let source = await studiesFor(workshop.folder, order);
  const total = source.cases.length;
  if (request.labels !== undefined)
    source = await withDigests(source, (done) => report({ stage: 'Finding the images', done, total }));
  const { plan, used } = await planScreening(workshop.folder.db, source, manifest, request);
  await commit(workshop.folder, { plan, used });
  await cacheEvidence(
    workshop,
    manifest,
    Object.values(used).flatMap((cases) => cases.flatMap(({ keys }) => keys)),
  );

  const known = manifest.findings.map(({ name }) => name);
  const tuning = request.kind === 'screening' ? request : undefined;
  const others = rival
    ? Manifest.parse(rival.manifest).findings.filter(({ name }) => placeOf(name, known) < 0)
    : plan.findings.filter(({ name }) => placeOf(name, tuning?.add ?? []) >= 0);
  const findings = [...known, ...others.map(({ name }) => name)];
  const caseOf = (study: LabelledStudy): ScreeningJob['cases']['training'][number] => ({
    patient: study.patient,
    labels: findings.map((name) => study.labelOf(name)),
    images: study.keys.map((hash, index) => ({ hash, path: study.paths[index] })),
  });
  const cases = mapValues(used, (some) => some.map(caseOf));
  const judged = cases.training.filter((_, index) => used.training[index].complete);
  return {
    task: 'cxr',
    problems: plan.problems,
    findings,
    cases,
    witnesses: witnessesOf(live.origin, known.length, judged, cases.calibration.length),
    prevalence: rival ? [] : prevalenceOf([...judged, ...cases.calibration]),
    source: request.labels === undefined ? 'signed studies' : 'label file',
    collections: source.collections,
    depth: request.kind === 'graph' ? 'graph' : (depthOf(request, plan) ?? 'recalibrate'),
    learning: findings.map((name) => plan.findings.some((each) => each.name === name && each.learns)),
    corrections: (request.kind === 'graph' ? request.edges : []).map(({ between: [one, other], kappa }) => ({
      between: [placeOf(one, known), placeOf(other, known)],
      kappa,
    })),
    specificity: specificityFor(request, manifest),
    epochs: tuning?.epochs ?? 1,
  };
}

const placeOfPack = ({ id, task, folder }: Shelved): PackPlace => ({ id, task, folder });

export async function prepare(
  workshop: Workshop,
  order: Order,
  engine: Engine,
  report: Report,
): Promise<{ job: TuningJob; problems: readonly Problem[] }> {
  const { folder, shelf, tables, accuracy: target = DEFAULT_TARGET } = workshop;
  const live = shelf.find(order.live);
  const rival = order.request.kind === 'compare' ? shelf.find(order.request.pack) : undefined;
  const packs = { data: folder.path, live: placeOfPack(live), rival: rival && placeOfPack(rival) };
  if (live.task === 'cxr') {
    const { problems, ...job } = await screeningJob(workshop, order, { live, rival }, report);
    return { job: { ...job, ...packs, ...engine }, problems };
  }
  const job = { ...packs, task: 'reports', tables, target } as const;
  // A checkpoint fits only the reports that it was trained on, so a resumed run keeps those.
  if (existsSync(corpusFile(folder.path, 'comparison'))) return { job, problems: [] };
  const { plan, used } = await planReports(workshop, order);
  await commit(folder, { plan, used });
  for (const role of ['training', 'calibration', 'comparison'] as const)
    await writeFileAtomic(corpusFile(folder.path, role), used[role].map(({ line }) => `${line}\n`).join(''));
  return { job, problems: plan.problems };
}
