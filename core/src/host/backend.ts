import { existsSync } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { catalogFile } from '../catalog/backup-files.ts';
import type { Connection } from '../client/connection.ts';
import { retryUntilConnected } from '../client/retry-connect.ts';
import {
  folderMethods,
  toErrorData,
  unwrap,
  type ErrorData,
  type Input,
  type Method,
  type Output,
  type Reply,
  type Topic,
} from '../contract/index.ts';
import type { EngineLog } from '../features/log/engine-log.ts';
import { Host, type HostOptions } from './host.ts';
import { createLog, serveOnce } from './ownership.ts';

const TRY_AGAIN_MS = 3000;

type Listener = (topics: Topic[] | 'all') => void;
export type EngineAccess = Awaited<ReturnType<typeof Host.startOrConnect>> | { error: ErrorData };

/** The engine of a process that stays: its own host, or another's that it attaches to and takes over from. */
export class Backend {
  readonly #listeners = new Set<Listener>();
  readonly #options: HostOptions;
  readonly #log: EngineLog;
  #link = Promise.withResolvers<EngineAccess>();
  #retry = new AbortController();
  #leaving = false;
  #loss: { error: ErrorData; told: boolean } | null = null;

  constructor(options: HostOptions) {
    this.#options = options;
    this.#log = createLog(options);
  }

  /** Hears of changes, and of `all` each time an engine is reached or found unavailable. */
  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Null while the engine is another process's. */
  async ownHost(): Promise<Host | null> {
    const link = await this.#link.promise;
    return 'host' in link ? link.host : null;
  }

  /** Resolves when its own host has stopped, other than to be replaced. A throw of `onLink` ends it. */
  async run(onLink: (link: EngineAccess) => void | Promise<void> = () => {}): Promise<void> {
    for (;;) {
      this.#retry = new AbortController();
      const link = await this.#reach();
      this.#link.resolve(link);
      this.#publish('all');
      try {
        await onLink(link);
      } catch (error) {
        await this.leave();
        throw error;
      }
      if (!(await this.#stayWith(link)) || this.#leaving) return;
      this.#link = Promise.withResolvers();
    }
  }

  /** Ends `run`. Commands that its own host has started run on. */
  async leave(): Promise<void> {
    this.#leaving = true;
    this.#retry.abort();
    const link = await this.#link.promise;
    if ('host' in link) await link.host.stop('leave', 'signal').catch(() => {});
    else if ('connection' in link) link.connection.close();
    this.#log.close();
  }

  async call(method: string, input: unknown): Promise<Reply> {
    const link = await this.#link.promise;
    if ('host' in link) return link.host.api(method, input);
    if ('error' in link) return (await this.#withoutEngine(method, input)) ?? link;
    const reply = await link.connection.request(method, input);
    if (reply) return reply;
    await link.connection.closed;
    await nextTurn();
    if (this.#leaving) return { error: { code: 'unavailable', message: 'Lull is stopping.', hint: null } };
    return this.call(method, input);
  }

  /** A typed `call`, which throws the error. */
  async callOrThrow<M extends Method>(method: M, input: Input<M>): Promise<Output<M>> {
    return unwrap<M>(await this.call(method, input));
  }

  async #reach(): Promise<EngineAccess> {
    const loss = this.#loss;
    // A new host would make an empty catalog in place of the lost one, and schedules would stop without a word.
    if (loss && !(loss.told && existsSync(catalogFile(this.#options.home)))) {
      loss.told = true;
      return { error: loss.error };
    }
    this.#loss = null;
    return Host.startOrConnect({ ...this.#options, log: this.#log }).catch((thrown: unknown) => {
      const error = toErrorData(thrown);
      return { error: { ...error, code: error.code === 'damaged' ? error.code : 'unavailable' } };
    });
  }

  /** Answers whether an engine should be reached again. */
  async #stayWith(link: EngineAccess): Promise<boolean> {
    if ('host' in link) {
      link.host.changes.subscribe((topics) => this.#publish(topics));
      await link.host.stopped;
      if (link.host.loss) this.#loss = { error: toErrorData(link.host.loss), told: false };
      return link.host.replaced;
    }
    if ('error' in link) await sleep(TRY_AGAIN_MS, null, { signal: this.#retry.signal }).catch(() => {});
    else await this.#attach(link.connection);
    return true;
  }

  #attach(connection: Connection): Promise<void> {
    connection.onTopics = (topics) => this.#publish(topics);
    return connection.closed;
  }

  async #withoutEngine(method: string, input: unknown): Promise<Reply | null> {
    if (!Object.hasOwn(folderMethods, method)) return null;
    const reply = await retryUntilConnected<Reply>(
      this.#options.home,
      async () =>
        (await serveOnce(this.#options, method, input)) ??
        ((await this.#hasEngine()) ? this.call(method, input) : null),
    ).catch(() => null);
    if (method === 'backups.restore') this.#retry.abort();
    return reply;
  }

  async #hasEngine(): Promise<boolean> {
    return !('error' in (await this.#link.promise));
  }

  #publish(topics: Topic[] | 'all'): void {
    for (const listener of this.#listeners) listener(topics);
  }
}
