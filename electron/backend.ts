import { setTimeout as sleep } from 'node:timers/promises';
import {
  toErrorData,
  unwrap,
  type ErrorData,
  type Input,
  type Method,
  type Output,
  type Reply,
  type Senses,
  type Topic,
} from '@lull/core/internal/contract';
import { Host, type Connection } from '@lull/core/internal/host';

const TRY_AGAIN_MS = 3000;

type Listener = (topics: Topic[] | 'all') => void;
type Link = { host: Host } | { connection: Connection } | { error: ErrorData };

/** The app's engine: its own host, or a headless one that it attaches to and takes over from. */
export class Backend {
  readonly #listeners: Listener[] = [];
  readonly #home: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #senses: Partial<Senses>;
  #link = Promise.withResolvers<Link>();

  constructor(home: string, env: NodeJS.ProcessEnv, senses: Partial<Senses>) {
    this.#home = home;
    this.#env = env;
    this.#senses = senses;
  }

  /** Hears of changes, and of `all` each time an engine is reached or found unavailable. */
  subscribe(listener: Listener): void {
    this.#listeners.push(listener);
  }

  /** Null while the engine is another process's. */
  async ownHost(): Promise<Host | null> {
    const link = await this.#link.promise;
    return 'host' in link ? link.host : null;
  }

  /** Resolves when the app's own host has stopped. */
  async run(): Promise<void> {
    const options = { home: this.#home, kind: 'desktop' as const, env: this.#env, senses: this.#senses };
    for (; ; this.#link = Promise.withResolvers()) {
      const link: Link = await Host.reach(options).catch((error: unknown) => ({
        error: { ...toErrorData(error), code: 'unavailable' },
      }));
      this.#link.resolve(link);
      this.#publish('all');
      if ('host' in link) {
        link.host.news.subscribe((topics) => this.#publish(topics));
        return link.host.stopped;
      }
      if ('error' in link) await sleep(TRY_AGAIN_MS);
      else {
        link.connection.onTopics = (topics) => this.#publish(topics);
        await link.connection.closed;
      }
    }
  }

  async call(method: string, input: unknown): Promise<Reply> {
    const link = await this.#link.promise;
    if ('host' in link) return link.host.api(method, input);
    if ('error' in link) return link;
    const reply = await link.connection.request(method, input);
    if (reply) return reply;
    await link.connection.closed;
    return this.call(method, input);
  }

  /** A typed `call`, which throws the error. */
  async ask<M extends Method>(method: M, input: Input<M>): Promise<Output<M>> {
    return unwrap<M>(await this.call(method, input));
  }

  #publish(topics: Topic[] | 'all'): void {
    for (const listener of this.#listeners) listener(topics);
  }
}
