// Maps for stored images. Each comes from the pack whose scores the image shows, or not at all.
import { rm } from 'node:fs/promises';
import pLimit from 'p-limit';
import type { Explanation } from '../../models/cxr/explanation.ts';
import { smoothed } from '../../models/cxr/saliency/heatmap.ts';
import { Missing } from '../refusal.ts';
import type { Screening } from '../screening/service.ts';
import type { Site } from '../site.ts';
import type { Database } from '../store/database.ts';
import { keepEvidence, latestResult } from '../store/studies/jobs.ts';
import { readExplanation } from '../store/studies/read.ts';
import { childObjection } from '../store/studies/study.ts';
import type { Shelf } from '../tuning/packs/shelf.ts';
import type { Supervisor } from '../worker/supervisor.ts';
import { readRun, riseFolder, runFile, writeRun } from './cache.ts';
import {
  isFinished,
  nextRefinement,
  progressOf,
  startBackground,
  type Refinement,
  type RiseMethod,
  type RiseProgress,
} from './rise.ts';

export interface Saliency {
  /** Undefined where the image was not screened, or the pack that screened it has gone. */
  explanationOf(hash: string): Promise<Explanation | undefined>;
  /** Each step is made only when it is asked for, so a run is cancelled by leaving it, and resumes from there. */
  rise(hash: string, method: RiseMethod): Promise<AsyncIterable<RiseProgress>>;
  stop(): Promise<void>;
}

/** The pack that gave an image its latest scores, if those may be shown. */
async function scoredBy(db: Database, hash: string): Promise<string | undefined> {
  const result = await latestResult(db, hash);
  const study = await db
    .selectFrom('instance')
    .innerJoin('study', 'study.id', 'instance.study')
    .select(['age', 'birth_date as birthDate', 'study.received_at as receivedAt'])
    .where('hash', '=', hash)
    .executeTakeFirst();
  return result?.status === 'screened' && study && childObjection(study) === null ? result.pack : undefined;
}

export function startSaliency({ folder }: Site, shelf: Shelf, screening: Screening): Saliency {
  const { db } = folder;
  // A promotion leaves the unread studies with the old pack's scores, so each pack that is kept can have a worker.
  const workers = new Map<string, Supervisor>();
  let stopped = false;

  function background(id: string): Supervisor {
    if (stopped) throw new Error('Hilum is stopping.');
    // Screening has tried the devices already, and a second trial would hold up the first map.
    const device = screening.health().device?.device ?? screening.model.device;
    const { precision } = screening.model;
    const key = `${id} ${device} ${precision}`;
    const worker =
      workers.get(key) ?? startBackground({ id, pack: shelf.find(id).folder, device, precision });
    workers.set(key, worker);
    return worker;
  }

  async function explain(hash: string): Promise<Explanation | undefined> {
    const [pack, stored] = [await scoredBy(db, hash), await readExplanation(db, hash)];
    if (stored?.pack === pack) return stored;
    if (pack === undefined || !shelf.has(pack)) return undefined;
    const outcome = await background(pack).run('examine', folder.pathOf(hash));
    const evidence = outcome.status === 'screened' ? outcome.evidence : undefined;
    return db.transaction().execute(async (transaction) => {
      if (!evidence || (await scoredBy(transaction, hash)) !== pack) return undefined;
      await keepEvidence(transaction, hash, pack, evidence);
      return evidence.explanation;
    });
  }

  // One step at a time, each from the cache, so that two requests for one image share their masks.
  const inTurn = pLimit(1);
  const step = (hash: string, pack: string, file: string): Promise<Refinement> =>
    inTurn(async () => {
      const last = await readRun(file);
      if (last && isFinished(last)) return last;
      const next = await nextRefinement(background(pack), folder.pathOf(hash), last);
      await writeRun(file, next);
      if ((await scoredBy(db, hash)) !== undefined) return next;
      await rm(riseFolder(folder.path, hash), { recursive: true, force: true });
      throw new Missing('The image has been deleted.');
    });

  return {
    async explanationOf(hash) {
      const explanation = await explain(hash);
      if (!explanation) return undefined;
      const findings = explanation.findings.map((finding) => ({ ...finding, map: smoothed(finding.map) }));
      return { ...explanation, findings };
    },

    async rise(hash, method) {
      const pack = await scoredBy(db, hash);
      if (pack === undefined) throw new Missing('There is no screened image to explain.');
      const file = runFile(folder.path, hash, pack);
      let run = await readRun(file);
      if (!shelf.has(pack) && !(run && isFinished(run)))
        throw new Missing(`The image was screened by ${pack}, which is no longer in use.`);
      return (async function* () {
        if (run) yield progressOf(run, method);
        while (!(run && isFinished(run))) {
          run = await step(hash, pack, file);
          yield progressOf(run, method);
        }
      })();
    },

    async stop() {
      stopped = true;
      for (const worker of workers.values()) worker.stop();
      await inTurn(() => undefined);
    },
  };
}
