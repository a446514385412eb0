import { SvelteMap, SvelteSet } from 'svelte/reactivity';
import type { Study } from '../../main/store/studies/study.ts';
import { may } from '../access/user.svelte.ts';
import { answer, api, messageOf } from '../api.ts';
import { worklist } from '../worklist/worklist.svelte.ts';

export type Judgement = 'present' | 'absent' | undefined;

/** What the reader has had in front of them, which is what a signature speaks for. */
interface Seen {
  readonly instances: string[];
  readonly replaces: string | null;
  readonly reassignment: string | null;
}

const seenIn = ({ instances, signature, reassignment }: Study): Seen => ({
  instances: instances.map(({ hash }) => hash),
  replaces: signature?.id ?? null,
  reassignment,
});

type Edit = readonly [name: string, judgement: Judgement];

const signedIn = ({ signature }: Study): Edit[] => Object.entries(signature?.judgements ?? {});

/** An unsigned study in a form that JSON keeps. */
export type ParkedStudy = readonly [
  id: string,
  edits: [string, NonNullable<Judgement> | null][],
  seen: Seen | null,
];

/** The reader's judgements until they are signed. They last as long as the window. */
class Signing {
  /** Why the last signature of a study was not stored. */
  readonly problems = new SvelteMap<string, string>();
  readonly pending = new SvelteSet<string>();
  /** A word on the last key, for as long as that study is open. */
  remark = $state.raw<{ study: string | undefined; text: string }>();

  /** For each study, where the reader differs from its signature. */
  readonly #edits = new SvelteMap<string, readonly Edit[]>();
  readonly #seen = new SvelteMap<string, Seen>();
  #stored: Promise<void> = Promise.resolve();

  readonly unsigned = $derived([
    ...new SvelteSet([...this.#edits.keys(), ...this.problems.keys(), ...this.pending]),
  ]);
  /** Those of them that wait for the reader. */
  readonly left = $derived(this.unsigned.filter((id) => !this.pending.has(id)));

  tell(text: string): void {
    this.remark = { study: worklist.openId, text };
  }

  /** The reader has come to this study. Whatever reaches it from now on is news to them. */
  begin(study: Study): void {
    this.remark = undefined;
    if (!this.unsigned.includes(study.id)) this.#seen.set(study.id, seenIn(study));
  }

  /** Whether an image has arrived since then. */
  hasNews({ id, instances }: Study): boolean {
    const seen = this.#seen.get(id)?.instances;
    return seen !== undefined && instances.some(({ hash, own }) => !own && !seen.includes(hash));
  }

  /** Whether someone else has moved it to another patient since then. */
  wasMoved({ id, reassignment }: Study): boolean {
    const seen = this.#seen.get(id)?.reassignment;
    return seen !== undefined && seen !== reassignment;
  }

  /** The reader has moved it themselves, which is no news to them. */
  moved({ id, reassignment }: Study): void {
    const seen = this.#seen.get(id);
    if (seen) this.#seen.set(id, { ...seen, reassignment });
  }

  judgementsOf(study: Study): ReadonlyMap<string, Judgement> {
    return new Map([...signedIn(study), ...(this.#edits.get(study.id) ?? [])]);
  }

  judge(study: Study, name: string, judgement: Judgement): void {
    if (!this.#isReader()) return;
    const others = this.#edits.get(study.id)?.filter(([each]) => each !== name) ?? [];
    const edits = [...others, [name, judgement] as const];
    // A signature on its way will replace the one that this edit would be compared with.
    if (this.pending.has(study.id)) this.#edits.set(study.id, edits);
    else this.#keep(study, edits);
    this.remark = undefined;
  }

  discard({ id }: Study): void {
    this.#edits.delete(id);
    this.problems.delete(id);
  }

  sign(study: Study, othersAbsent: boolean): void {
    if (!this.#isReader()) return;
    if (this.pending.has(study.id)) {
      this.tell('Still storing the last signature. Sign again.');
      return;
    }
    this.pending.add(study.id);
    this.problems.delete(study.id);
    this.remark = undefined;
    this.#stored = this.#store(study, othersAbsent).finally(() => this.pending.delete(study.id));
  }

  park(): ParkedStudy[] {
    return [...this.#edits].map(([id, edits]) => [
      id,
      edits.map(([name, judgement]) => [name, judgement ?? null]),
      this.#seen.get(id) ?? null,
    ]);
  }

  resume(parked: readonly ParkedStudy[]): void {
    for (const [id, edits, seen] of parked) {
      this.#edits.set(
        id,
        edits.map(([name, judgement]) => [name, judgement ?? undefined]),
      );
      if (seen) this.#seen.set(id, seen);
    }
  }

  /** Resolves once the last signature is stored or refused. */
  settled(): Promise<void> {
    return this.#stored;
  }

  async #store(study: Study, othersAbsent: boolean): Promise<void> {
    const { id } = study;
    const sent = this.#edits.get(id) ?? [];
    const judgements = Object.fromEntries(
      [...this.judgementsOf(study)].flatMap(([name, judgement]) => (judgement ? [[name, judgement]] : [])),
    );
    const json = { ...(this.#seen.get(id) ?? seenIn(study)), judgements, othersAbsent };
    try {
      const signed = await answer(api.studies[':id'].signature.$post({ param: { id }, json }));
      this.#take(signed);
      this.#keep(signed, this.#edits.get(id)?.filter((edit) => !sent.includes(edit)) ?? []);
    } catch (error) {
      this.problems.set(id, `Not signed. ${messageOf(error)} Your judgements are kept.`);
      // The reader has now been told, so their next signature may speak for the study as it stands.
      await answer(api.studies[':id'].$get({ param: { id } })).then(
        (current) => this.#take(current),
        () => undefined,
      );
    }
  }

  #isReader(): boolean {
    if (!may('radiologist')) this.tell('Only a radiologist can judge and sign.');
    return may('radiologist');
  }

  #take(study: Study): void {
    this.#seen.set(study.id, seenIn(study));
    worklist.replace(study);
  }

  #keep(study: Study, edits: readonly Edit[]): void {
    const signed = signedIn(study);
    const changes = edits.filter(
      ([name, judgement]) => judgement !== signed.find(([each]) => each === name)?.[1],
    );
    if (changes.length > 0) this.#edits.set(study.id, changes);
    else this.#edits.delete(study.id);
  }
}

export const signing = new Signing();
