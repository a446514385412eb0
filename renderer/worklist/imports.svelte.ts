import { api, failure, messageOf } from '../api.ts';
import { worklist } from './worklist.svelte.ts';

/** More files than this at once wait behind studies that arrive singly. */
const BULK = 10;
/** What file managers leave in a folder. */
const CLUTTER = /^(\.DS_Store|\._.*|Thumbs\.db|desktop\.ini)$/i;

export interface Chosen {
  /** With the folders above it, as far as the one that was chosen. */
  readonly name: string;
  read(): Promise<Blob>;
}

export const fromInput = (files: Iterable<File>): Chosen[] =>
  Array.from(files, (file) => ({
    name: file.webkitRelativePath || file.name,
    read: () => Promise.resolve(file),
  }));

async function filesIn(entry: FileSystemEntry): Promise<Chosen[]> {
  const name = entry.fullPath.slice(1);
  if (entry.isFile)
    return [
      {
        name,
        read: () =>
          new Promise((resolve, reject) => {
            (entry as FileSystemFileEntry).file(resolve, reject);
          }),
      },
    ];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Chosen[] = [];
  try {
    // A folder is listed a hundred entries at a time.
    for (;;) {
      const some = await new Promise<FileSystemEntry[]>((resolve, reject) => {
        reader.readEntries(resolve, reject);
      });
      if (some.length === 0) return found;
      for (const child of some) for (const file of await filesIn(child)) found.push(file);
    }
  } catch {
    return [...found, { name, read: () => Promise.reject(new Error('The folder cannot be listed.')) }];
  }
}

export async function fromDrop({ items }: DataTransfer): Promise<Chosen[]> {
  const lists = Array.from(items, async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesIn(entry) : fromInput(file ? [file] : []);
  });
  return (await Promise.all(lists)).flat();
}

/** Sends files to the main process one by one, and keeps count. */
class Imports {
  total = $state(0);
  done = $state(0);
  repeated = $state(0);
  refused = $state<{ name: string; reason: string }[]>([]);
  running = $state(false);

  #queue: (Chosen & { bulk: boolean })[] = [];
  #startedAt = 0;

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
    [this.total, this.done, this.repeated, this.refused] = [0, 0, 0, []];
  }

  async addSample(): Promise<void> {
    const received = await (await api.sample.$post()).json();
    if (received.status !== 'refused') worklist.show(received.study);
  }

  async #run(): Promise<void> {
    this.running = true;
    this.#startedAt = performance.now();
    // The first study opens, unless that would take a reader away from one in the middle of a batch.
    let opening = this.total === 1 || !worklist.open;
    for (let file = this.#queue.shift(); file; file = this.#queue.shift()) {
      try {
        const query = { name: file.name, bulk: String(file.bulk) };
        const response = await api.imports.$post({ query }, { init: { body: await file.read() } });
        if (!response.ok) throw await failure(response);
        const received = await response.json();
        if (received.status === 'repeated') this.repeated++;
        if (opening && received.status !== 'refused') worklist.show(received.study);
        opening = false;
      } catch (error) {
        this.refused.push({ name: file.name, reason: messageOf(error) });
      }
      this.done++;
    }
    this.running = false;
  }
}

export const imports = new Imports();
