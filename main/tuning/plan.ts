// What a request would do with the cases that there are.
import { sort } from 'd3-array';
import { Recipe } from '../../models/cxr/recipe.ts';
import { isShown } from '../../models/cxr/shown.ts';
import {
  canLearn,
  ENOUGH_TO_FIT,
  suggestDepth,
  type Depth,
  type Suggestion,
  type Supply,
} from '../../models/cxr/tuning/depth.ts';
import { tally, type Tally } from '../../models/cxr/tuning/site-cases.ts';
import { mapValues } from '../../models/engine/arrays.ts';
import type { Manifest } from '../../models/packs/manifest.ts';
import type { Database } from '../store/database.ts';
import type { Role } from '../store/tuning/schema.ts';
import { placeOf } from '../training/labels.ts';
import type { Problem } from '../training/table.ts';
import type { TuningRequest } from './request.ts';
import { dealRoles } from './roles.ts';
import type { LabelledReport } from './sources/reports.ts';
import type { LabelledStudy, StudySource } from './sources/studies.ts';

const MOST_OWN_FINDINGS = 20;
const FEWEST_REPORTS = { training: 30, calibration: 10 };

export interface FindingSupply {
  readonly name: string;
  /** The pack does not look for it yet. */
  readonly own: boolean;
  readonly positives: Readonly<Record<Role, number>>;
  /** Whether its head has cases enough to be refitted. */
  readonly learns: boolean;
}

export interface Plan {
  readonly cases: Readonly<Record<Role, number>>;
  /** Held-out studies that were not fully judged, and cases of patients who would have two roles. */
  readonly leftOut: { readonly partial: number; readonly mixed: number };
  readonly findings: readonly FindingSupply[];
  readonly suggestion: Suggestion | null;
  /** Why the request cannot be run. */
  readonly obstacle: string | null;
  readonly problems: readonly Problem[];
  readonly notes: readonly string[];
}

export interface Planned<Item> {
  readonly plan: Plan;
  /** The cases that the run will use. */
  readonly used: Record<Role, Item[]>;
}

export const depthOf = (request: TuningRequest, { suggestion }: Pick<Plan, 'suggestion'>): Depth | null =>
  request.kind === 'screening' ? (request.depth ?? suggestion?.depth ?? null) : 'heads';

export const specificityFor = (request: TuningRequest, live: Manifest): number =>
  (request.kind === 'screening' ? request.specificity : undefined) ??
  live.specificity ??
  Recipe.parse({}).specificity;

const NOBODY_HELD_OUT = 'No held-out patient has a case to compare on. They are a fifth of all patients.';

function obstacleTo(
  request: TuningRequest,
  plan: Omit<Plan, 'obstacle'>,
  known: readonly string[],
): string | null {
  const { suggestion, findings, cases } = plan;
  if (request.kind === 'compare') return cases.comparison === 0 ? NOBODY_HELD_OUT : null;
  if (suggestion?.depth === null) return `There are too few cases. ${suggestion.reason}`;
  const depth = depthOf(request, plan);
  const added = request.kind === 'screening' ? request.add : [];
  for (const name of added) {
    if (placeOf(name, known) >= 0) return `The pack looks for ${name} already.`;
    if (!findings.some((finding) => finding.learns && placeOf(name, [finding.name]) === 0))
      return `${name} needs ${ENOUGH_TO_FIT} training studies with it, and fully judged studies without it.`;
  }
  if (depth === 'recalibrate')
    return added.length > 0 ? 'Recalibrating cannot add a finding. Refit the heads.' : null;
  if (depth !== 'scanner' && added.length === 0 && !findings.some(({ learns, own }) => learns && !own))
    return 'No finding has enough positives yet to be learnt anew. Only recalibrating is possible.';
  for (const { between } of request.kind === 'graph' ? request.edges : []) {
    const places = between.map((name) => placeOf(name, known));
    if (places.includes(-1)) return `The pack does not look for ${between[places.indexOf(-1)]}.`;
    if (places[0] === places[1]) return 'An edge joins two different findings.';
  }
  return null;
}

export async function planScreening(
  db: Database,
  source: StudySource,
  live: Manifest,
  request: TuningRequest,
): Promise<Planned<LabelledStudy>> {
  const { mixed, ...dealt } = await dealRoles(db, source.cases);
  // Readers tend to judge only what was flagged, so a partly judged study would skew a threshold or a figure.
  const [calibration, comparison] = [dealt.calibration, dealt.comparison].map((some) =>
    some.filter(({ complete }) => complete),
  );
  const usable = { training: dealt.training, calibration, comparison };
  const specificity = specificityFor(request, live);

  const known = live.findings.map(({ name }) => name);
  const supply = ({
    name,
    proven,
  }: {
    name: string;
    proven: boolean;
  }): Supply & Record<Role, Tally> & { name: string; own: boolean } => ({
    name,
    proven,
    own: !known.includes(name),
    ...mapValues(usable, (cases) =>
      tally(
        cases.map((each) => ({ ...each, labels: [each.labelOf(name)] })),
        0,
      ),
    ),
  });
  const packs = live.findings.filter(isShown).map(supply);
  const own = sort(
    source.findings
      .filter((name) => placeOf(name, known) < 0 && isShown({ name }))
      .map((name) => ({
        name,
        proven: false,
        count: source.cases.filter((each) => each.labelOf(name) === 1).length,
      })),
    ({ count }) => -count,
  );
  const draft = {
    cases: mapValues(usable, ({ length }) => length),
    leftOut: {
      partial: dealt.calibration.length + dealt.comparison.length - calibration.length - comparison.length,
      mixed: mixed.length,
    },
    findings: [...packs, ...own.slice(0, MOST_OWN_FINDINGS).map(supply)].map((each) => ({
      name: each.name,
      own: each.own,
      positives: mapValues(usable, (_, role) => each[role].positives),
      learns: canLearn(each, specificity),
    })),
    suggestion: suggestDepth(
      [
        ...packs,
        ...own
          .filter(({ name }) => request.kind === 'screening' && placeOf(name, request.add) >= 0)
          .map(supply),
      ],
      usable.training.length,
      specificity,
    ),
    problems: source.problems,
    notes: source.notes,
  };
  const comparing = request.kind === 'compare';
  return {
    plan: { ...draft, obstacle: obstacleTo(request, draft, known) },
    used: {
      training: comparing || depthOf(request, draft) === 'recalibrate' ? [] : usable.training,
      calibration: comparing ? [] : calibration,
      comparison,
    },
  };
}

export async function planCoding(
  db: Database,
  { cases, problems }: { cases: readonly LabelledReport[]; problems: readonly Problem[] },
  request: TuningRequest,
): Promise<Planned<LabelledReport>> {
  const { mixed, ...usable } = await dealRoles(db, cases);
  const counts = mapValues(usable, ({ length }) => length);
  const plan = {
    cases: counts,
    leftOut: { partial: 0, mixed: mixed.length },
    findings: [],
    suggestion: null,
    notes: [],
    problems,
  };
  if (request.kind === 'compare')
    return {
      plan: { ...plan, obstacle: obstacleTo(request, plan, []) },
      used: { ...usable, training: [], calibration: [] },
    };
  const { training, calibration } = FEWEST_REPORTS;
  const obstacle =
    counts.training < training || counts.calibration < calibration
      ? `There are too few reports. It takes ${training} to train on and ${calibration} to calibrate on.`
      : null;
  return { plan: { ...plan, obstacle }, used: usable };
}
