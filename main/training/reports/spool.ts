// A corpus as word IDs in one file, so that memory holds a batch and any thread can read any report.
import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import type { Head } from '../../../models/text/heads.ts';
import type { Example } from '../../../models/text/training/gradients.ts';
import type { Corpus } from '../../../models/text/training/start.ts';

/** Plain data, which can be sent to a thread. Threads share the process's open files. */
export interface Spool {
  readonly descriptor: number;
  /** Report i is the words from `starts[i]` to `starts[i + 1]`. */
  readonly starts: Float64Array;
  /** The vocabulary's ID for each ID in the file. */
  readonly finalIds: Int32Array;
  /** [reports, heads] */
  readonly labels: Int32Array;
}

export interface SpooledCorpus extends Corpus {
  readonly spool: Spool;
  readonly vocabulary: readonly string[];
  readonly heads: readonly Head[];
}

const BYTES = Int32Array.BYTES_PER_ELEMENT;

export function openSpool(path: string): {
  append(words: Int32Array): void;
  finish(finalIds: Int32Array, labels: Int32Array): Corpus & { spool: Spool };
  close(): void;
} {
  const descriptor = openSync(path, 'w+', 0o600);
  const starts = [0];
  return {
    append(words) {
      if (writeSync(descriptor, words) !== words.byteLength)
        throw new Error(`The disk that holds ${path} is full.`);
      starts.push(starts[starts.length - 1] + words.length);
    },
    finish(finalIds, labels) {
      const spool = { descriptor, starts: Float64Array.from(starts), finalIds, labels };
      const examples = starts.length - 1;
      return { spool, examples, words: starts[examples], exampleAt: (index) => exampleIn(spool, index) };
    },
    close: () => closeSync(descriptor),
  };
}

export function exampleIn({ descriptor, starts, finalIds, labels }: Spool, index: number): Example {
  const words = new Int32Array(starts[index + 1] - starts[index]);
  readSync(descriptor, words, 0, words.byteLength, starts[index] * BYTES);
  for (let i = 0; i < words.length; i++) words[i] = finalIds[words[i]];
  const heads = labels.length / (starts.length - 1);
  return { words, labels: labels.subarray(index * heads, (index + 1) * heads) };
}
