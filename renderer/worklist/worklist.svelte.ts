import type { Study } from '../../main/store/studies/study.ts';
import type { Selection } from '../../main/triage/worklist.ts';
import { answer, api } from '../api.ts';
import { connection } from '../connection.svelte.ts';
import { Listing } from './listing.svelte.ts';
import { Passes } from './passes.ts';

const LONGEST_TRAIL = 200;

/** The list, the study that is open, and the reader's way from one study to the next. */
class Worklist {
  readonly listing = new Listing();
  /** It stays open when a decision takes it out of the list. */
  open = $state.raw<Study>();
  openId = $state<string>();
  /** The reader has asked for another study, and the list that names it is on its way. */
  moving = $state(false);

  readonly #passes = new Passes();
  /** The studies that were open before, latest last. */
  #trail: Study[] = [];
  #refreshes = 0;

  get #byUrgency(): boolean {
    const { state, sort } = this.listing.selection;
    return state === 'unread' && sort === 'urgency';
  }

  /** The rest of this page, without any study that has been signed off the unread list since it was read. */
  get #others(): Study[] {
    const { page, selection } = this.listing;
    const listed = ({ state }: Study): boolean => selection.state !== 'unread' || state === 'unread';
    return page?.studies.filter((study) => study.id !== this.openId && listed(study)) ?? [];
  }

  /** On this page: the most urgent study not just passed or, in any other order, the row below the open one. */
  get upcoming(): Study | undefined {
    const studies = this.listing.page?.studies ?? [];
    const place = studies.findIndex(({ id }) => id === this.openId);
    if (!this.#byUrgency && place >= 0) return studies.at(place + 1);
    return this.#others.find((study) => !this.#passes.has(study));
  }

  show(id: string): void {
    if (id === this.openId) return;
    if (this.open) {
      this.#passes.add(this.open);
      this.#trail = [...this.#trail.slice(-LONGEST_TRAIL), this.open];
    }
    this.#enter(id);
  }

  /** After the last study come those that were passed. False if there is no other. */
  async next(): Promise<boolean> {
    const { listing } = this;
    if (this.moving) return true;
    if (listing.busy || (this.#byUrgency && listing.offset > 0))
      await this.#move(listing.turnTo(this.#byUrgency ? 0 : listing.offset));
    while (!this.upcoming && !listing.busy && listing.canTurn(1)) await this.#move(listing.turn(1));
    if (this.upcoming) return this.#showListed(this.upcoming);
    this.#passes.clear();
    if (listing.offset > 0) await this.#move(listing.turnTo(0));
    return this.#showListed(this.#others.at(0));
  }

  /** The study that was open before or, if none was, the row above. */
  back(): void {
    const { rows } = this.listing;
    const place = rows.findIndex(({ id }) => id === this.openId);
    const study = this.#trail.pop() ?? (place > 0 ? rows[place - 1] : undefined);
    if (study) this.#enter(study.id, study);
  }

  async first(): Promise<boolean> {
    await this.#move(this.listing.turnTo(0));
    return this.#showListed(this.listing.page?.studies.at(0));
  }

  filter(change: Partial<Selection>): void {
    this.#passes.clear();
    this.listing.filter(change);
  }

  /** Takes a study as a decision left it, ahead of any answer that is still on its way. */
  replace(study: Study): void {
    this.listing.replace(study);
    this.#trail = this.#trail.map((each) => (each.id === study.id ? study : each));
    if (study.id !== this.openId) return;
    this.open = study;
    // The answer that this overtakes may have held a later change.
    this.#refreshOpen().catch(connection.lose);
  }

  async refresh(): Promise<void> {
    await Promise.all([this.listing.refresh(), this.#refreshOpen()]);
  }

  async #move(listed: Promise<void>): Promise<void> {
    this.moving = true;
    await listed;
    this.moving = false;
  }

  #showListed(study: Study | undefined): boolean {
    if (!study || this.listing.busy) return false;
    this.show(study.id);
    return true;
  }

  #enter(id: string, remembered?: Study): void {
    this.#passes.forget(id);
    this.openId = id;
    this.open = this.listing.page?.studies.find((study) => study.id === id) ?? remembered;
    this.#refreshOpen().catch(connection.lose);
  }

  async #refreshOpen(): Promise<void> {
    const [id, ticket] = [this.openId, ++this.#refreshes];
    if (id === undefined) return;
    const study = await answer(api.studies[':id'].$get({ param: { id } }));
    // Every arrival is an event, and must not redraw a study that has not changed.
    const spelled = (each?: Study): string => JSON.stringify({ ...each, standing: undefined });
    if (ticket === this.#refreshes && spelled(study) !== spelled(this.open)) this.open = study;
  }
}

export const worklist = new Worklist();
