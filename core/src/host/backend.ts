import { existsSync } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { catalogFile } from '../catalog/backup-files.ts';
import { isUnanswered, type Connection } from '../client/connection.ts';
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
import { RecentReplies } from './recent-replies.ts';

const TRY_AGAIN_MS = 3000;
// A request that itself ends the engine must not end one after another.
const MAX_RESENDS = 2;

type Listener = (topics: Topic[] | 'all') => void;
export type EngineAccess = Awaited<ReturnType<typeof Host.startOrConnect>> | { error: ErrorData };

/** Only an older engine refuses the question. */
async function knowsKeys(connection: Connection): Promise<boolean> {
  const reply = await connection.request('idempotency.limits', {});
  return !(reply && 'error' in reply && reply.error.code === 'invalid');
}

/** Gives a long-running process an engine: its own host, or a connection to another's until it can take over. */
export class Backend {
  readonly #listeners = new Set<Listener>();
  readonly #options: HostOptions;
  readonly #log: EngineLog;
  #access = Promise.withResolvers<EngineAccess>();
  #retry = new AbortController();
  #leaving = false;
  /** Whether the other process's engine, if there is one, knows idempotency keys. */
  #knowsKeys = Promise.resolve(false);
  readonly #recentReplies = new RecentReplies();
  #catalogLoss: { error: ErrorData; reported: boolean } | null = null;

  constructor(options: HostOptions) {
    this.#options = options;
    this.#log = createLog(options);
  }

  /** The listener gets the changed topics, or `all` each time an engine is reached or found unavailable. */
  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Returns null while another process hosts the engine. */
  async ownHost(): Promise<Host | null> {
    const access = await this.#access.promise;
    return 'host' in access ? access.host : null;
  }

  /** Resolves when its own host stops and is not to be replaced. Rejects if `onAccess` throws. */
  async run(onAccess: (access: EngineAccess) => void | Promise<void> = () => {}): Promise<void> {
    for (;;) {
      this.#retry = new AbortController();
      const access = await this.#startOrConnect();
      if ('connection' in access) this.#knowsKeys = knowsKeys(access.connection);
      this.#access.resolve(access);
      this.#publish('all');
      try {
        await onAccess(access);
      } catch (error) {
        await this.leave();
        throw error;
      }
      if (!(await this.#waitForEnd(access)) || this.#leaving) return;
      this.#access = Promise.withResolvers();
    }
  }

  /** Ends `run`. Commands that its own host started keep running. */
  async leave(): Promise<void> {
    this.#leaving = true;
    this.#retry.abort();
    const access = await this.#access.promise;
    if ('host' in access) await access.host.stop('leave', 'signal').catch(() => {});
    else if ('connection' in access) access.connection.close();
    this.#log.close();
  }

  /** With an idempotency key, a change that an engine ended without answering is sent to the next one. */
  async call(method: string, input: unknown, key?: string): Promise<Reply> {
    if (key === undefined) return this.#send(method, input);
    const access = await this.#access.promise;
    // A restore replaces the catalog that would hold its key.
    const isKept = method !== 'backups.restore' && (!('connection' in access) || (await this.#knowsKeys));
    if (isKept && !this.#recentReplies.has(key)) return this.#send(method, input, key);
    return this.#recentReplies.once(key, method, input, () => this.#send(method, input));
  }

  /** A typed `call`, which throws the error. */
  async callOrThrow<M extends Method>(method: M, input: Input<M>): Promise<Output<M>> {
    return unwrap<M>(await this.call(method, input));
  }

  async #send(method: string, input: unknown, key?: string, resends = 0): Promise<Reply> {
    const access = await this.#access.promise;
    if ('host' in access) return access.host.api(method, input, key);
    if ('error' in access) return (await this.#callWithoutEngine(method, input)) ?? access;
    const { connection } = access;
    const reply = await connection.request(method, input, key);
    const canResend = key !== undefined && !connection.open && resends < MAX_RESENDS;
    if (reply && !(canResend && isUnanswered(reply))) return reply;
    await connection.closed;
    await nextTurn();
    if (this.#leaving) return { error: { code: 'unavailable', message: 'Lull is stopping.', hint: null } };
    return this.#send(method, input, key, resends + Number(reply !== null));
  }

  async #startOrConnect(): Promise<EngineAccess> {
    const loss = this.#catalogLoss;
    // A new host would create an empty catalog in place of the lost one, and schedules would stop silently.
    if (loss && !(loss.reported && existsSync(catalogFile(this.#options.home)))) {
      loss.reported = true;
      return { error: loss.error };
    }
    this.#catalogLoss = null;
    return Host.startOrConnect({ ...this.#options, log: this.#log }).catch((thrown: unknown) => {
      const error = toErrorData(thrown);
      return { error: { ...error, code: error.code === 'damaged' ? error.code : 'unavailable' } };
    });
  }

  /** Waits until this access ends, and returns whether to start or connect again. */
  async #waitForEnd(access: EngineAccess): Promise<boolean> {
    if ('host' in access) {
      access.host.changes.subscribe((topics) => this.#publish(topics));
      await access.host.stopped;
      const { catalogLoss, needsRestart } = access.host;
      if (catalogLoss) this.#catalogLoss = { error: toErrorData(catalogLoss), reported: false };
      return needsRestart;
    }
    if ('error' in access) await sleep(TRY_AGAIN_MS, null, { signal: this.#retry.signal }).catch(() => {});
    else await this.#attach(access.connection);
    return true;
  }

  #attach(connection: Connection): Promise<void> {
    connection.onTopics = (topics) => this.#publish(topics);
    return connection.closed;
  }

  async #callWithoutEngine(method: string, input: unknown): Promise<Reply | null> {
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
    return !('error' in (await this.#access.promise));
  }

  #publish(topics: Topic[] | 'all'): void {
    for (const listener of this.#listeners) listener(topics);
  }
}
