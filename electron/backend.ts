import { setTimeout as sleep } from 'node:timers/promises';
import { toErrorData, type ErrorData, type Reply, type Topic } from '@lull/core/internal/contract';
import { Host, type Connection } from '@lull/core/internal/host';

const TRY_AGAIN_MS = 3000;

type Link = { host: Host } | { connection: Connection } | { error: ErrorData };

/** The app's engine: its own host, or a headless one that it attaches to and takes over from. */
export class Backend {
  onTopics: (topics: Topic[] | 'all') => void = () => {};
  readonly #home: string;
  readonly #env: NodeJS.ProcessEnv;
  #link = Promise.withResolvers<Link>();

  constructor(home: string, env: NodeJS.ProcessEnv) {
    this.#home = home;
    this.#env = env;
  }

  /** Null while the engine is another process's. */
  async ownHost(): Promise<Host | null> {
    const link = await this.#link.promise;
    return 'host' in link ? link.host : null;
  }

  /** Resolves when the app's own host has stopped. */
  async run(): Promise<void> {
    for (; ; this.#link = Promise.withResolvers()) {
      const link: Link = await Host.reach({ home: this.#home, kind: 'desktop', env: this.#env }).catch(
        (error: unknown) => ({ error: { ...toErrorData(error), code: 'unavailable' } }),
      );
      this.#link.resolve(link);
      this.onTopics('all');
      if ('host' in link) {
        link.host.news.subscribe((topics) => this.onTopics(topics));
        return link.host.stopped;
      }
      if ('error' in link) await sleep(TRY_AGAIN_MS);
      else {
        link.connection.onTopics = (topics) => this.onTopics(topics);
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
}
