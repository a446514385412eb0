import { messageOf } from '../refusal.ts';
import type { Jobs, Reply, Request } from './protocol.ts';

type Handlers<Kinds extends keyof Jobs> = {
  [Kind in Kinds]: (input: Jobs[Kind]['input']) => Jobs[Kind]['output'] | Promise<Jobs[Kind]['output']>;
};

/** Makes this process a worker, which ends with its parent. Jobs start as they come, and are answered in that order. */
export function answer<Kinds extends keyof Jobs>(handlers: Handlers<Kinds>): void {
  const perform = async <Kind extends Kinds>({ kind, input }: Request<Kind>): Promise<unknown> =>
    handlers[kind](input);
  let answered: Promise<unknown> = Promise.resolve();
  process.on('message', (request: Request<Kinds>) => {
    const reply = perform(request).then(
      (output): Reply => ({ output }),
      (error: unknown): Reply => ({ error: messageOf(error) }),
    );
    answered = answered.then(() => reply).then((each) => process.send?.(each));
  });
  process.on('disconnect', () => process.exit());
}
