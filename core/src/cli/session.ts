import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from '../client/connection.ts';
import { untilReached } from '../client/retry-connect.ts';
import { methods, unwrap, type Call, type Reply } from '../contract/index.ts';

const LOOK_AGAIN_MS = 500;

/** One command's way to the data folder: through its host, or with none up by serving each call itself. */
export class Session {
  readonly home: string;
  #connection: Connection | null = null;
  #change = Promise.withResolvers<void>();

  constructor(home: string) {
    this.home = home;
  }

  /** Whether the latest call was answered by an engine. */
  get hasEngine(): boolean {
    return this.#connection?.open === true;
  }

  readonly call: Call = async (method, input) => {
    const reply = await untilReached<Reply>(this.home, async () => {
      if (!this.hasEngine) this.attach(await Connection.open(this.home));
      const connection = this.#connection;
      if (!connection)
        return (await import('../host/ownership.ts')).serveOnce({ home: this.home }, method, input);
      const answer = await connection.request(method, input);
      // A read changes nothing, so one that a crash cut off can be asked again.
      const cutOff = answer && 'error' in answer && !connection.open;
      return cutOff && methods[method].reads.length > 0 ? null : answer;
    });
    return unwrap<typeof method>(reply);
  };

  attach(connection: Connection | null): void {
    this.#connection?.close();
    this.#connection = connection;
    if (!connection) return;
    connection.onTopics = (topics) => topics.some((topic) => topic !== 'timers') && this.#change.resolve();
    void connection.closed.then(() => this.#change.resolve());
  }

  /** Waits until something may have changed since the last time. With no engine to push, it waits a moment. */
  async changed(): Promise<void> {
    await (this.hasEngine ? this.#change.promise : sleep(LOOK_AGAIN_MS));
    this.#change = Promise.withResolvers();
  }

  async engineGone(): Promise<void> {
    await this.#connection?.closed;
  }

  close(): void {
    this.#connection?.close();
  }
}
