import { messageOf } from '../api.ts';
import type { Chosen } from './chosen.ts';

/** More files than this at once wait behind those that arrive singly. */
const BULK = 10;
/** What file managers leave in a folder. */
const CLUTTER = /^(\.DS_Store|\._.*|Thumbs\.db|desktop\.ini)$/i;

export interface Taken {
  readonly imported: number;
  readonly revised: number;
  readonly repeated: number;
  readonly refused: readonly { name: string; reason: string }[];
  /** What to open to see the file. */
  readonly first: string | null;
}

/** Where one kind of file goes. */
export interface Destination {
  /** What a file's contents are counted in. */
  readonly noun: string;
  send(query: { name: string; bulk: string }, body: Blob): Promise<Taken>;
  hasOpen(): boolean;
  show(id: string): void;
}

/** Sends files to the main process one by one, and keeps count. */
export class Imports {
  total = $state(0);
  done = $state(0);
  imported = $state(0);
  revised = $state(0);
  repeated = $state(0);
  refused = $state<{ name: string; reason: string }[]>([]);
  running = $state(false);

  readonly destination: Destination;
  #queue: (Chosen & { bulk: boolean })[] = [];
  #startedAt = 0;

  constructor(destination: Destination) {
    this.destination = destination;
  }

  get secondsLeft(): number | undefined {
    return this.done > 0
      ? (((performance.now() - this.#startedAt) / 1000) * (this.total - this.done)) / this.done
      : undefined;
  }

  add(chosen: readonly Chosen[]): void {
    const files = chosen.filter(({ name }) => !CLUTTER.test(name.slice(name.lastIndexOf('/') + 1)));
    if (!this.running) this.dismiss();
    const batch = files.map((file) => ({ ...file, bulk: files.length > BULK }));
    this.#queue = files.length > BULK ? [...this.#queue, ...batch] : [...batch, ...this.#queue];
    this.total += files.length;
    if (!this.running) void this.#run();
  }

  cancel(): void {
    this.#queue = [];
  }

  dismiss(): void {
    this.total = this.done = this.imported = this.revised = this.repeated = 0;
    this.refused = [];
  }

  async #run(): Promise<void> {
    this.running = true;
    this.#startedAt = performance.now();
    // The first opens, unless that would take a reader away from one in the middle of a batch.
    let opening = this.total === 1 || !this.destination.hasOpen();
    for (let file = this.#queue.shift(); file; file = this.#queue.shift()) {
      try {
        const query = { name: file.name, bulk: String(file.bulk) };
        const taken = await this.destination.send(query, await file.read());
        this.imported += taken.imported;
        this.revised += taken.revised;
        this.repeated += taken.repeated;
        this.refused = [...this.refused, ...taken.refused];
        if (opening && taken.first !== null) this.destination.show(taken.first);
        opening &&= taken.first === null;
      } catch (error) {
        this.refused.push({ name: file.name, reason: messageOf(error) });
      }
      this.done++;
    }
    this.running = false;
  }
}
