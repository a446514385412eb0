// A study as the window shows it, and how it follows from its images and the decisions on it.
import { groups, intersection } from 'd3-array';
import { yearsBetween } from '../../dicom/header.ts';
import { blindSpots } from '../../screening/blind-spots.ts';
import { rank, type ScoredFinding } from '../../screening/findings.ts';
import { ageObjection } from '../../screening/suitability.ts';

/** What the model made of it. */
export type Status = 'waiting' | 'screened' | 'not-screened' | 'refused';

/** What people made of it. */
export type State = 'unread' | 'signed' | 'prior' | 'rejected';

export interface Instance {
  readonly hash: string;
  readonly study: string;
  readonly fileName: string;
  readonly uid: string;
  readonly seriesUid: string;
  readonly view: string;
  readonly receivedAt: string;
  /** A different file claims the same UID. */
  readonly conflict: boolean;
  /** It is one of Hilum's own results, come back. */
  readonly own: boolean;
  readonly status: Status;
  readonly reason: string | null;
  readonly pack: string | null;
  readonly findings: readonly ScoredFinding[];
}

export interface Identity {
  readonly patientName: string;
  readonly patientId: string | null;
  readonly issuer: string;
  readonly birthDate: string;
  readonly sex: string;
}

/** A finding that is not listed is unknown, not absent. */
export type Judgements = Readonly<Record<string, 'present' | 'absent' | undefined>>;

export interface Signing {
  /** The hashes of the images that the reader had. */
  readonly instances: readonly string[];
  readonly judgements: Judgements;
  /** The reader signed "all others absent", so every finding on offer is judged. */
  readonly complete: boolean;
}

export type Decision =
  | ({ readonly kind: 'sign' } & Signing)
  | { readonly kind: 'flag' | 'unflag' | 'reopen' | 'restore' }
  | { readonly kind: 'reject'; readonly reason: string }
  | { readonly kind: 'reassign'; readonly from: Identity; readonly to: Identity };

export interface Stamp {
  readonly id: string;
  readonly actor: string;
  readonly at: string;
}

export type Signature = Signing & Stamp;

export interface Particulars extends Identity {
  readonly id: string;
  readonly uid: string;
  readonly age: number | null;
  readonly date: string;
  /** HH:MM:SS, or ''. */
  readonly time: string;
  readonly accession: string;
  readonly description: string;
  readonly indication: string;
  readonly stat: boolean;
  readonly sample: boolean;
  readonly receivedAt: string;
}

export interface Study extends Particulars {
  readonly status: Status;
  readonly state: State;
  /** By a reader. Signing takes the flag down. */
  readonly flagged: boolean;
  /** When its wait began: on arrival, or when it was reopened. */
  readonly since: string;
  /** The latest one. It holds only while the state is `signed`. */
  readonly signature: Signature | null;
  /** Why that signature no longer holds. */
  readonly reopened: 'image' | 'reassign' | 'reopen' | null;
  readonly rejection: string | null;
  readonly reassigned: boolean;
  /** The ID of the latest move to another patient. */
  readonly reassignment: string | null;
  readonly instances: readonly Instance[];
  /** Ranked. Each finding has its highest score among the images, and names that image. */
  readonly findings: readonly (ScoredFinding & { readonly instance: string })[];
  /** What a reader may expect of a screening, and was not looked for on every screened image. */
  readonly blindSpots: readonly string[];
}

/** A study takes the first of these that any of its images has. */
const PRECEDENCE: readonly Status[] = ['waiting', 'screened', 'refused', 'not-screened'];

function highestFindings(instances: readonly Instance[]): Study['findings'] {
  const all = instances.flatMap(({ hash, findings }) =>
    findings.map((finding) => ({ ...finding, instance: hash })),
  );
  // Images screened by different packs have different operating points, and a flag must not be outscored.
  return rank(groups(all, ({ name }) => name).map(([, scores]) => rank(scores)[0]));
}

function blindSpotsOf(instances: readonly Instance[]): string[] {
  const sought = instances
    .filter(({ status }) => status === 'screened')
    .map(({ findings }) => findings.map(({ name }) => name));
  return sought.length === 0 ? [] : blindSpots([...intersection(...sought)]);
}

/**
 * Why a study's scores must not be used, if it is a child's. A reassignment, or the study's first image, can show that
 * where an image's own header did not. With no date, the patient was at most as old as on its arrival.
 */
export const childObjection = ({
  age,
  birthDate,
  receivedAt,
}: Pick<Particulars, 'age' | 'birthDate' | 'receivedAt'>): string | null =>
  ageObjection(age ?? yearsBetween(birthDate, receivedAt.slice(0, 10)));

function withoutChildScores(particulars: Particulars, instances: readonly Instance[]): readonly Instance[] {
  const reason = childObjection(particulars);
  if (reason === null) return instances;
  return instances.map((each) => ({
    ...each,
    findings: [],
    ...(each.status === 'screened' && { status: 'not-screened' as const, reason }),
  }));
}

/** Hilum's own results are no news to a reader, or each one that a PACS passed back would reopen its study. */
export const unseenImages = (instances: readonly Instance[], seen: readonly string[]): Instance[] =>
  instances.filter(({ hash, own }) => !own && !seen.includes(hash));

/** The first thing to happen after `signature` that voids it. */
function reopening(
  signature: Signature,
  instances: readonly Instance[],
  later: readonly (Decision & Stamp)[],
): { cause: Study['reopened']; at: string } | undefined {
  return [
    ...unseenImages(instances, signature.instances).map(
      ({ receivedAt }) => ({ cause: 'image', at: receivedAt }) as const,
    ),
    ...later.flatMap(({ kind, at }) => (kind === 'reassign' || kind === 'reopen' ? { cause: kind, at } : [])),
  ]
    .sort((a, b) => a.at.localeCompare(b.at))
    .at(0);
}

/** `decisions` are in the order in which they were made. */
export function composeStudy(
  { prior, ...particulars }: Particulars & { prior: boolean },
  stored: readonly Instance[],
  decisions: readonly (Decision & Stamp)[],
): Study {
  const instances = withoutChildScores(particulars, stored);
  const last = (...kinds: Decision['kind'][]): (Decision & Stamp) | undefined =>
    decisions.findLast(({ kind }) => kinds.includes(kind));
  const signature = decisions.findLast((decision) => decision.kind === 'sign');
  const reopened =
    signature && reopening(signature, instances, decisions.slice(decisions.indexOf(signature) + 1));
  const verdict = last('reject', 'restore');
  const rejection = verdict?.kind === 'reject' ? verdict.reason : null;

  let state: State = prior ? 'prior' : 'unread';
  if (signature && !reopened) state = 'signed';
  if (rejection !== null) state = 'rejected';
  return {
    ...particulars,
    status: PRECEDENCE.find((status) => instances.some((each) => each.status === status)) ?? 'waiting',
    state,
    flagged: last('flag', 'unflag', 'sign')?.kind === 'flag',
    since: reopened?.at ?? particulars.receivedAt,
    signature: signature ?? null,
    reopened: reopened?.cause ?? null,
    rejection,
    reassigned: last('reassign') !== undefined,
    reassignment: last('reassign')?.id ?? null,
    instances,
    findings: highestFindings(instances),
    blindSpots: blindSpotsOf(instances),
  };
}
