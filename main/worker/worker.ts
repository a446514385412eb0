// The worker process: decodes files and runs the model.

import { chooseDevice } from '../../models/engine/device.ts';
import { logHardware } from '../../models/engine/onnx.ts';
import { knownAnswerGap } from '../../models/engine/self-check.ts';
import { readPack } from '../../models/packs/pack.ts';
import { refused } from '../refusal.ts';
import { createFileScreener, type FileScreener } from '../screening/screen-file.ts';
import { answer } from './answer.ts';
import type { Probe } from './protocol.ts';

let screener: FileScreener | undefined;

function loaded(): FileScreener {
  if (!screener) throw new Error('No pack is loaded.');
  return screener;
}

answer<'load' | 'screen' | 'examine' | 'rise' | Probe>({
  async load({ pack: folder, id, device, precision }) {
    const [pack, choice] = await Promise.all([readPack(folder), chooseDevice(device)]);
    if (pack.id !== id) throw new Error(`The pack in ${folder} has changed. Start Hilum again.`);
    screener = await createFileScreener(pack, choice.device, precision);
    return { ...choice, precision: screener.precision };
  },

  screen: (source) => loaded().screen(source).catch(refused),
  examine: (source) => loaded().examine(source).catch(refused),
  rise: ({ source, scores }) => loaded().rise(source, scores).catch(refused),

  discover: logHardware,
  selfCheck: knownAnswerGap,
  verify: async (pack) => (await import('../doctor/probes.ts')).verify(pack),
  inspect: async (path) => (await import('../doctor/probes.ts')).inspect(path),
});
