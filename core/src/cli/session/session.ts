import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from '../../client/connection.ts';
import { retryUntilConnected } from '../../client/retry-connect.ts';
import { methods, unwrap, type Call, type Reply } from '../../contract/index.ts';
import { printNote } from '../output/printing.ts';

const POLL_MS = 500;

/** One command's access to the data folder: through the running host, or in this process if there is none. */
export class Session {
  readonly home: string;
  #connection: Connection | null = null;
  #change = Promise.withResolvers<void>();

  constructor(home: string) {
    this.home = home;
  }

  /** Whether the latest call went to a running engine. */
  get hasEngine(): boolean {
    return this.#connection?.open === true;
  }

  readonly call: Call = async (method, input) => {
    const reply = await retryUntilConnected<Reply>(this.home, async () => {
      if (!this.hasEngine) this.attach(await Connection.open(this.home));
      const connection = this.#connection;
      if (!connection)
        return (await import('../../host/ownership.ts')).serveOnce({ home: this.home }, method, input);
      const response = await connection.request(method, input);
      // A read changes nothing, so it is safe to repeat if the engine crashed before it replied.
      const cutOff = response && 'error' in response && !connection.open;
      return cutOff && methods[method].reads.length > 0 ? null : response;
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

  /** Waits until the engine reports a change. With no engine, it waits for the polling interval. */
  async changed(): Promise<void> {
    await (this.hasEngine ? this.#change.promise : sleep(POLL_MS));
    this.#change = Promise.withResolvers();
  }

  async disconnected(): Promise<void> {
    await this.#connection?.closed;
  }

  close(): void {
    this.#connection?.close();
  }
}

export const START_AN_ENGINE = 'Open the app, or start one with: lull serve';

export function noteIfNoEngine(session: Session): void {
  if (!session.hasEngine) printNote(`No engine is running, so nothing runs yet. ${START_AN_ENGINE}`);
}
