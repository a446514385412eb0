import type { Coding, Evidence, Field } from '../../models/text/fields.ts';
import { CODING_WORKER } from '../locations.ts';
import { Refusal, type Refused } from '../refusal.ts';
import { supervise } from '../worker/supervisor.ts';

export interface CoderOptions {
  readonly model: string;
  readonly tables?: string;
  /** The share of the codes not sent to review that should be right. */
  readonly target: number;
}

/** The coding model, in a supervised worker that starts on first use. */
export interface Coder {
  readonly packId: string;
  /** Starts the worker ahead of its first report. Any failure is met again by `code`. */
  warm(): void;
  /** Rejects if the pack or the tables cannot be loaded. */
  code(texts: readonly string[]): Promise<(Coding | Refused)[]>;
  explain(text: string): Promise<Record<Field, Evidence[]>>;
  stop(): void;
}

/** For the pack whose ID is `id`. */
export function startCoder({ model, tables, target }: CoderOptions, id: string): Coder {
  const worker = supervise({ coder: { pack: model, id, tables, target }, script: CODING_WORKER });

  async function code(texts: readonly string[]): Promise<(Coding | Refused)[]> {
    const result = await worker.overlap('code', texts);
    if (Array.isArray(result)) return result;
    // Only a report that fails alone is set aside.
    return texts.length === 1
      ? [result]
      : (await Promise.all(texts.map((text) => worker.run('code', [text])))).flat();
  }

  return {
    packId: id,
    warm: () => void worker.ready().catch(() => undefined),
    code,
    async explain(text) {
      const result = await worker.run('explain', text);
      if ('status' in result) throw new Refusal(result.reason);
      return result;
    },
    stop: () => worker.stop(),
  };
}
