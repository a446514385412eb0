import { messageOf } from '../refusal.ts';
import type { Jobs, Reply, Request } from './protocol.ts';

type Handlers<Kinds extends keyof Jobs> = {
  [Kind in Kinds]: (input: Jobs[Kind]['input']) => Jobs[Kind]['output'] | Promise<Jobs[Kind]['output']>;
};

/** Makes this process a worker, which ends with its parent. */
export function answer<Kinds extends keyof Jobs>(handlers: Handlers<Kinds>): void {
  const perform = async <Kind extends Kinds>({ kind, input }: Request<Kind>): Promise<unknown> =>
    handlers[kind](input);
  process.on('message', (request: Request<Kinds>) => {
    void perform(request)
      .then(
        (output): Reply => ({ output }),
        (error: unknown): Reply => ({ error: messageOf(error) }),
      )
      .then((reply) => process.send?.(reply));
  });
  process.on('disconnect', () => process.exit());
}
