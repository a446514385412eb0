// The worker process: decodes files and runs the model, one job at a time.

import { chooseDevice } from '../../models/engine/device.ts';
import { readPack } from '../../models/packs/pack.ts';
import { messageOf, refused } from '../refusal.ts';
import { readInput } from '../screening/files.ts';
import { openImage } from '../screening/picture.ts';
import { createFileScreener, type FileScreener } from '../screening/screen-file.ts';
import type { Jobs, Reply, Request } from './protocol.ts';

let screenBytes: FileScreener | undefined;

const handlers: { [Kind in keyof Jobs]: (input: Jobs[Kind]['input']) => Promise<Jobs[Kind]['output']> } = {
  async load({ pack: folder, id, device }) {
    const [pack, choice] = await Promise.all([readPack(folder), chooseDevice(device)]);
    if (pack.id !== id) throw new Error(`The pack in ${folder} has changed. Start Hilum again.`);
    screenBytes = await createFileScreener(pack, choice.device);
    return choice;
  },

  async screen({ path }) {
    if (!screenBytes) throw new Error('No pack is loaded.');
    try {
      return await screenBytes(await readInput(path));
    } catch (error) {
      return refused(error);
    }
  },

  async display({ path }) {
    try {
      return { status: 'shown', picture: await openImage(await readInput(path)).decode() };
    } catch (error) {
      return refused(error);
    }
  },
};

const perform = <Kind extends keyof Jobs>({ kind, input }: Request<Kind>): Promise<unknown> =>
  handlers[kind](input);

process.on('message', (request: Request) => {
  void perform(request)
    .then(
      (output): Reply => ({ output }),
      (error: unknown): Reply => ({ error: messageOf(error) }),
    )
    .then((reply) => process.send?.(reply));
});
process.on('disconnect', () => process.exit());
