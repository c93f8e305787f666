import { messageOf, SECOND } from '../../contract/index.ts';
import { connectTo } from '../../platform/ipc/local-socket.ts';
import type { RunInspection } from '../../queue/handlers.ts';
import type { StoredEnding } from '../../queue/outcome.ts';
import { delay, type Clock } from '../../timers/clock.ts';
import type { RunFiles } from '../output/run-files.ts';
import { inspectRun } from './inspect-run.ts';
import { KeeperLink, type KeeperReply } from './keeper-link.ts';
import { STOPPED_BEFORE_START, type Launch, type ToKeeper } from './protocol.ts';
import { readRecord } from './run-record.ts';
import { startKeeper } from './start-keeper.ts';

const TRY_AGAIN_MS = 15 * SECOND;
const RECONNECT_MS = 250;

export interface KeepersParts {
  files: RunFiles;
  clock: Clock;
  onOutput: () => void;
  /** Called when a command cannot be started for a reason unrelated to its job. */
  onDelay?: (reason: string) => void;
}

/** The engine's side of the keepers: its own, which starts commands, and earlier ones that are still running some. */
export class Keepers {
  readonly #parts: KeepersParts;
  readonly #links = new Set<KeeperLink>();
  readonly #inspections = new Set<Promise<unknown>>();
  #own: KeeperLink | Promise<KeeperLink> | null = null;
  #closed = false;
  readonly #paused = new Set<number>();

  constructor(parts: KeepersParts) {
    this.#parts = parts;
  }

  async run(runId: number, launch: Launch, signal: AbortSignal): Promise<StoredEnding | 'left'> {
    let link: KeeperLink;
    try {
      link = await this.#ownLink();
    } catch (error) {
      return this.retryLater(`The keeper of commands could not be started: ${messageOf(error)}`);
    }
    if (signal.aborted) return STOPPED_BEFORE_START;
    const reply = await this.#track(link, { type: 'start', runId, launch }, signal);
    return this.#awaitEnding(runId, reply, signal);
  }

  async resume(runId: number, signal: AbortSignal): Promise<StoredEnding | 'left'> {
    return this.#awaitEnding(runId, await this.#watch(runId, signal), signal);
  }

  /** The ending of a run that could not start for a reason unrelated to its job. It uses no attempt. */
  retryLater(reason: string): StoredEnding {
    this.#parts.onDelay?.(reason);
    return { type: 'snooze', until: this.#parts.clock.now() + TRY_AGAIN_MS, reason };
  }

  /** A run that has not reached its keeper yet is paused as soon as it does. */
  setPaused(runId: number, paused: boolean): void {
    if (paused) this.#paused.add(runId);
    else if (!this.#paused.delete(runId)) return;
    for (const link of this.#links) link.setPaused(runId, paused);
  }

  close(): void {
    this.#closed = true;
    for (const link of this.#links) link.close();
  }

  #track(link: KeeperLink, message: ToKeeper, signal: AbortSignal): Promise<KeeperReply> {
    const reply = link.track(message, signal);
    if (this.#paused.has(message.runId)) link.setPaused(message.runId, true);
    return reply;
  }

  /** Never rejects: a throw would count as a failed attempt, and retry a command that may still be running. */
  async #awaitEnding(runId: number, first: KeeperReply, signal: AbortSignal): Promise<StoredEnding | 'left'> {
    for (let reply = first; ; reply = await this.#watch(runId, signal)) {
      if (reply.type === 'left' || this.#closed) return 'left';
      if (reply.type === 'exit') return reply.exit.ending;
      if (reply.type === 'refused') return this.retryLater(reply.reason);

      const survival = await this.#inspect(runId);
      if (survival?.type === 'over') {
        const { ending } = survival;
        return ending.type === 'unstarted' ? this.retryLater('Its keeper ended before it started') : ending;
      }
      if (signal.reason === 'left') return 'left';
      await delay(this.#parts.clock, RECONNECT_MS);
    }
  }

  /** Runs that lost the same keeper end together, and so share one recovery summary. */
  async #inspect(runId: number): Promise<RunInspection | null> {
    const inspection = inspectRun(this.#parts.files, this.#parts.clock, runId, false).catch(() => null);
    this.#inspections.add(inspection);
    const survival = await inspection;
    await Promise.all(this.#inspections);
    this.#inspections.delete(inspection);
    return survival;
  }

  async #watch(runId: number, signal: AbortSignal): Promise<KeeperReply> {
    try {
      const { takenBy } = readRecord(this.#parts.files.record(runId));
      if (!takenBy || takenBy === 'fenced') return { type: 'unknown', runId };
      const link = await this.#connect(takenBy.name);
      return await this.#track(link, { type: 'watch', runId }, signal).finally(() => link.close());
    } catch {
      return { type: 'unknown', runId };
    }
  }

  async #ownLink(): Promise<KeeperLink> {
    if (this.#own instanceof Promise || this.#own?.open) return this.#own;
    try {
      this.#own = startKeeper(this.#parts.files).then((name) => this.#connect(name));
      return (this.#own = await this.#own);
    } catch (error) {
      this.#own = null;
      throw error;
    }
  }

  async #connect(name: string): Promise<KeeperLink> {
    const socket = await connectTo(this.#parts.files.socket(name));
    if (!socket) throw new Error('it is not listening');
    const link = new KeeperLink(socket, this.#parts.clock, this.#parts.onOutput);
    this.#links.add(link);
    socket.once('close', () => this.#links.delete(link));
    if (this.#closed) link.close();
    return link;
  }
}
