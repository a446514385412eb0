// The files that a user picked or dropped.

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
