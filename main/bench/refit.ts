// Refitting heads and fusion on a site's screened studies, from the request to the compared candidate.
import { once } from 'node:events';
import { range } from 'd3-array';
import { ARCHITECTURES } from '../../models/cxr/architectures/table.ts';
import { VIEWS } from '../../models/cxr/ensemble.ts';
import { seeded } from '../../models/engine/random.ts';
import { startServices } from '../services.ts';
import { withScratch } from '../tuning/packs/upload.ts';
import { TuningRequest } from '../tuning/request.ts';
import { addSignedStudy } from './signed-study.ts';
import type { Measurement } from './timing.ts';

const STUDIES = 1000;
/** Common enough that every head is refitted, which is the most work. */
const PREVALENCE = 0.2;

export const benchRefit = (
  { model }: { model?: string },
  show: (measurement: Measurement) => void,
): Promise<void> =>
  withScratch(async (data) => {
    const undo: (() => Promise<unknown>)[] = [];
    try {
      const options = { data, model, device: 'cpu', paused: true, onDevice: () => undefined } as const;
      const { db, screening, tuning, events } = await startServices(options, (stop) => undo.unshift(stop));
      const { findings, trunks } = screening.pack.manifest;
      const length =
        VIEWS * trunks.reduce((total, { architecture }) => total + ARCHITECTURES[architecture].features, 0);
      const random = seeded('tuning');
      for (const number of range(STUDIES))
        await addSignedStudy(db, screening.pack, {
          patientId: `P${number}`,
          features: Float32Array.from({ length }, () => random() ** 4),
          present: findings.map(({ name }) => name).filter(() => random() < PREVALENCE),
        });

      const start = performance.now();
      await tuning.start(TuningRequest.parse({ kind: 'screening', depth: 'heads' }));
      while (tuning.run()?.state === 'running') await once(events, 'change');
      if (tuning.run()?.state !== 'finished')
        throw new Error(tuning.run()?.error ?? 'The run did not finish.');
      const work = `Refitting heads and fusion on ${STUDIES} invented studies, up to the compared candidate`;
      show({ work, unit: 's', hilum: (performance.now() - start) / 1000 });
    } finally {
      for (const stop of undo) await stop();
    }
  });
