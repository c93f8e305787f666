import { messageOf, SECOND } from '../../contract/index.ts';
import { connectTo } from '../../platform/ipc/local-socket.ts';
import type { LiveRun } from '../../queue/live-run.ts';
import type { StoredEnding } from '../../queue/outcome.ts';
import { delay, type Clock } from '../../timers/clock.ts';
import { awaitFlush } from '../flush/await-flush.ts';
import type { FlushTargets } from '../flush/flush-targets.ts';
import { Flusher } from '../flush/flusher.ts';
import type { RunFiles, RunKey } from '../output/run-files.ts';
import { inspectRun, type RecordedState } from './inspect-run.ts';
import { KeeperLink, type KeeperReply } from './keeper-link.ts';
import { STOPPED_BEFORE_START, type Exit, type Launch, type ToKeeper } from './protocol.ts';
import { readRecord } from './run-record.ts';
import { KeeperStarter } from './start-keeper.ts';

const TRY_AGAIN_MS = 15 * SECOND;
const RECONNECT_MS = 250;

export interface KeepersParts {
  files: RunFiles;
  clock: Clock;
  onOutput: () => void;
  /** Called when a command cannot be started for a reason unrelated to its job. */
  onDelay?: (reason: string) => void;
}

/** A run whose ending the engine waits for. */
export interface AwaitedRun {
  runId: RunKey;
  signal: AbortSignal;
  /** A hook has none. */
  flush?: FlushTargets;
  onLive: (live: LiveRun) => void;
}

/** The engine's side of the keepers: its own, which starts commands, and earlier ones that are still running some. */
export class Keepers {
  readonly #parts: KeepersParts;
  readonly #links = new Set<KeeperLink>();
  readonly #inspections = new Set<Promise<unknown>>();
  readonly #awaited = new Map<RunKey, AwaitedRun>();
  readonly #flusher: Flusher;
  readonly #starter: KeeperStarter;
  #own: KeeperLink | Promise<KeeperLink> | null = null;
  #closed = false;
  /** For each paused run, whether its pause outlives this engine. */
  readonly #paused = new Map<RunKey, boolean>();

  constructor(parts: KeepersParts) {
    this.#parts = parts;
    this.#flusher = new Flusher(parts.clock);
    this.#starter = new KeeperStarter(parts.files, parts.clock);
  }

  async run(run: AwaitedRun, launch: Launch): Promise<StoredEnding | 'left'> {
    const { runId, signal, flush } = run;
    let link: KeeperLink;
    try {
      link = await this.#ownLink();
    } catch (error) {
      return this.retryLater(`The keeper of commands could not be started: ${messageOf(error)}`);
    }
    if (signal.aborted) return STOPPED_BEFORE_START;
    return this.#awaitEnding(
      run,
      this.#track(link, { type: 'start', runId, launch: { ...launch, ...(flush && { flush }) } }, run),
    );
  }

  resume(run: AwaitedRun): Promise<StoredEnding | 'left'> {
    return this.#awaitEnding(run, this.#watch(run));
  }

  /** Whether a keeper has taken this run, or never may. */
  isTaken(runId: RunKey): boolean {
    return readRecord(this.#parts.files.record(runId)).takenBy !== undefined;
  }

  /** The ending of a run that could not start for a reason unrelated to its job. It uses no attempt. */
  retryLater(reason: string): StoredEnding {
    this.#parts.onDelay?.(reason);
    return { type: 'snooze', until: this.#parts.clock.now() + TRY_AGAIN_MS, reason };
  }

  /** A run that has not reached its keeper yet is paused as soon as it does. */
  setPaused(runId: RunKey, paused: boolean, lasts = false): void {
    if (paused) this.#paused.set(runId, lasts);
    else if (!this.#paused.delete(runId)) return;
    for (const link of this.#links) link.setPaused(runId, paused, lasts);
  }

  close(): void {
    this.#closed = true;
    for (const link of this.#links) link.close();
  }

  #track(link: KeeperLink, message: ToKeeper, run: AwaitedRun): Promise<KeeperReply> {
    this.#awaited.set(run.runId, run);
    const reply = link.track(message, run.signal).finally(() => this.#awaited.delete(run.runId));
    const lasts = this.#paused.get(message.runId);
    // An earlier engine may have died between recording that a run was resumed and telling its keeper.
    if (lasts !== undefined || message.type === 'watch')
      link.setPaused(message.runId, lasts !== undefined, lasts);
    return reply;
  }

  /** Never rejects: a throw would count as a failed attempt, and retry a command that may still be running. */
  async #awaitEnding(run: AwaitedRun, first: Promise<KeeperReply>): Promise<StoredEnding | 'left'> {
    const { runId, signal } = run;
    for (let reply = await first; ; reply = await this.#watch(run)) {
      if (reply.type === 'left' || this.#closed) return 'left';
      if (reply.type === 'exit') return this.#ensureFlushed(run, reply.exit);
      if (reply.type === 'refused') return this.retryLater(reply.reason);

      const survival = await this.#inspect(runId);
      if (survival?.type === 'unflushed') return this.#ensureFlushed(run, survival.exit);
      if (survival?.type === 'over') {
        const { ending } = survival;
        return ending.type === 'unstarted' ? this.retryLater('Its keeper ended before it started') : ending;
      }
      if (signal.reason === 'left') return 'left';
      await delay(this.#parts.clock, RECONNECT_MS);
    }
  }

  /** Makes the flush itself for a keeper that died first, or that is of an older Lull. */
  async #ensureFlushed(
    { signal, flush, onLive }: AwaitedRun,
    { ending, flushed }: Exit,
  ): Promise<StoredEnding | 'left'> {
    if (flushed || !flush || ending.type !== 'done') return ending;
    const onWait = (at: string | null): void =>
      onLive({ activeMs: ending.activeMs ?? 0, isActive: false, flushing: { at } });
    const final = await awaitFlush(ending, this.#flusher.prepare(flush), {
      clock: this.#parts.clock,
      signal,
      onWait,
    });
    return final.type === 'interrupted' && signal.reason === 'left' ? 'left' : final;
  }

  /** Runs that lost the same keeper end together, and so share one recovery summary. */
  async #inspect(runId: RunKey): Promise<RecordedState | null> {
    const inspection = inspectRun(this.#parts.files, this.#parts.clock, runId, false).catch(() => null);
    this.#inspections.add(inspection);
    const survival = await inspection;
    await Promise.all(this.#inspections);
    this.#inspections.delete(inspection);
    return survival;
  }

  async #watch(run: AwaitedRun): Promise<KeeperReply> {
    const { runId } = run;
    try {
      const { takenBy } = readRecord(this.#parts.files.record(runId));
      if (!takenBy || takenBy === 'fenced') return { type: 'unknown', runId };
      const link = await this.#connect(takenBy.name);
      return await this.#track(link, { type: 'watch', runId }, run).finally(() => link.close());
    } catch {
      return { type: 'unknown', runId };
    }
  }

  async #ownLink(): Promise<KeeperLink> {
    if (this.#own instanceof Promise || this.#own?.open) return this.#own;
    try {
      this.#own = this.#starter.start().then((name) => this.#connect(name));
      return (this.#own = await this.#own);
    } catch (error) {
      this.#own = null;
      throw error;
    }
  }

  async #connect(name: string): Promise<KeeperLink> {
    const socket = await connectTo(this.#parts.files.socket(name));
    if (!socket) throw new Error('it is not listening');
    const link = new KeeperLink(socket, this.#parts.clock, {
      onOutput: this.#parts.onOutput,
      onLive: (runId, live) => this.#awaited.get(runId)?.onLive(live),
    });
    this.#links.add(link);
    socket.once('close', () => this.#links.delete(link));
    if (this.#closed) link.close();
    return link;
  }
}
