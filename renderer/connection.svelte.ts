import { followChanges, messageOf } from './api.ts';

const RECONNECT_MILLISECONDS = 2000;

/** The window's one line to the main process. */
class Connection {
  /** Why the window is out of touch, if it is. */
  lost = $state<string>();

  readonly lose = (error: unknown): void => {
    this.lost = messageOf(error);
  };

  /** Calls `refresh` now and after every change, for as long as the window lives. */
  async follow(refresh: () => Promise<unknown>): Promise<never> {
    for (;;) {
      await followChanges(async () => {
        await refresh();
        this.lost = undefined;
      }).then(this.lose, this.lose);
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MILLISECONDS));
    }
  }
}

export const connection = new Connection();
