import { formatDuration, MINUTE, SECOND, type Delivery } from '../../contract/index.ts';
import { afterAwake, startStopwatch } from '../../timers/clock.ts';
import { successResult, type TimerResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import type { OwnerRuntime } from '../feature.ts';
import type { AttemptFailure } from './attempt.ts';
import { findChannel, readChannels, recordHealth, type ChannelRow } from './channels.ts';
import { countWaiting, isPassedOver, nextWaiting, recordAttempt } from './deliveries.ts';
import { deliveryFailed } from './events.ts';
import { writeMessage } from './messages.ts';
import { readNotice } from './notices.ts';
import { postNotice } from './post-notice.ts';
import { runNoticeCommand } from './run-notice-command.ts';

const TIMEOUT_MS = MINUTE;
const STOP_GRACE_MS = 3 * SECOND;
const FIRST_RETRY_MS = 5 * SECOND;
const LONGEST_RETRY_MS = 5 * MINUTE;

/** Sends notices to channels, outside the queues. Each channel has its own timer, so a slow one delays no other. */
export class NoticeSender {
  readonly #runtime: OwnerRuntime;
  /** For each channel whose server has asked for a pause, how much of it is left. */
  readonly #pauses = new Map<string, () => number>();
  #isStarted = false;

  constructor(runtime: OwnerRuntime) {
    this.#runtime = runtime;
  }

  start(): void {
    this.#isStarted = true;
    this.wake();
  }

  /** Tries each channel that has notices waiting. `changed` names one that was edited, or has passed a test. */
  wake(changed?: string): void {
    const { catalog, clock, timers } = this.#runtime;
    if (!this.#isStarted) return;
    if (changed !== undefined) this.#pauses.delete(changed);
    for (const { name } of readChannels(catalog)) {
      if ((changed ?? name) !== name || countWaiting(catalog, name) === 0) continue;
      const label = `notices to ${name}`;
      if (
        !timers.ensure(
          label,
          withRetry(() => this.#sendNext(name)),
        )
      )
        timers.request(label, clock.now());
    }
  }

  /** For a host that only drains: sends what waits, up to each channel's first failure. */
  async sendWaiting(): Promise<void> {
    const sendAll = async ({ name }: ChannelRow): Promise<void> => {
      while ((await this.#sendNext(name)).next.type === 'continue');
    };
    await Promise.all(readChannels(this.#runtime.catalog).map(sendAll));
  }

  /** Makes one attempt at once, ahead of any notices that wait, and never repeats it. */
  async test(channel: ChannelRow, noticeId: number): Promise<void> {
    const failure = await this.#attempt(channel, noticeId);
    if (failure === 'stopped' || !this.#runtime.catalog.db.open) return;
    this.#record(channel, noticeId, failure && { ...failure, isFinal: true });
    if (!failure) this.wake(channel.name);
  }

  async #sendNext(name: string): Promise<TimerResult> {
    const { catalog, clock, stopping } = this.#runtime;
    const [channel, next] = [findChannel(catalog, name), nextWaiting(catalog, name)];
    if (!channel || !next || stopping.aborted) return successResult(0, { type: 'stop' });
    const pauseMs = Math.ceil(this.#pauses.get(name)?.() ?? 0);
    if (pauseMs > 0) return successResult(0, { type: 'recur', afterMs: pauseMs });

    const failure = await this.#attempt(channel, next.noticeId);
    if (failure === 'stopped') return successResult(0, { type: 'stop' });
    const state = this.#record(channel, next.noticeId, failure);
    if (state !== 'waiting') return successResult(1, { type: 'continue' });
    const askedMs = failure?.afterMs;
    if (askedMs !== undefined) {
      // The wall time covers a sleep, and the stopwatch a clock that is set back.
      const [elapsedMs, endsAt] = [startStopwatch(clock), clock.now() + askedMs];
      this.#pauses.set(name, () => Math.min(askedMs - elapsedMs(), endsAt - clock.now()));
    }
    const backoffMs = Math.min(FIRST_RETRY_MS * 2 ** next.attempts, LONGEST_RETRY_MS);
    return successResult(0, { type: 'recur', afterMs: askedMs ?? backoffMs });
  }

  /** Null if the notice arrived. One that Lull's stop cut short stays waiting, for the next engine. */
  async #attempt(channel: ChannelRow, noticeId: number): Promise<AttemptFailure | 'stopped' | null> {
    const { catalog, clock, stopping } = this.#runtime;
    const stored = readNotice(catalog, noticeId);
    const notice = { ...stored, tails: channel.tail ? stored.tails : [] };
    const message = writeMessage(channel.format, notice);
    const login = await this.#runtime.get(BuiltInTasks).login.read(clock.now());
    if (stopping.aborted) return 'stopped';

    const ending = new AbortController();
    const cancels = [afterAwake(clock, TIMEOUT_MS, () => ending.abort())];
    const endSoon = (): unknown => cancels.push(clock.after(STOP_GRACE_MS, () => ending.abort()));
    stopping.addEventListener('abort', endSoon);
    const parts = { clock, login, signal: ending.signal };
    const isCommand = channel.format === 'command';
    try {
      return await (isCommand
        ? runNoticeCommand(channel, notice, message, parts)
        : postNotice(channel, message, parts));
    } catch (error) {
      if (!ending.signal.aborted) throw error;
      if (stopping.aborted) return 'stopped';
      const what = isCommand ? 'The command did not end' : 'The server did not answer';
      return {
        error: `${what} within ${formatDuration(TIMEOUT_MS)}.`,
        isFinal: isCommand,
        cause: { code: 'timeout' },
      };
    } finally {
      stopping.removeEventListener('abort', endSoon);
      for (const cancel of cancels) cancel();
    }
  }

  #record(
    tried: ChannelRow,
    noticeId: number,
    failure: AttemptFailure | null,
  ): Delivery['state'] | 'outdated' {
    const { catalog, context } = this.#runtime;
    const channel = tried.name;
    return catalog.transact(() => {
      const error = failure?.error ?? null;
      // A failure of the old address says nothing about the new one, which gets the notice next.
      if (!recordHealth(context, tried, error) && failure) return 'outdated';
      const isFinal = failure !== null && (failure.isFinal || isPassedOver(catalog, noticeId, channel));
      const state = failure ? (isFinal ? 'failed' : 'waiting') : 'delivered';
      recordAttempt(catalog, noticeId, { channel, state, error });
      // An outage would otherwise fill the log with one line for each attempt.
      if (failure && (isFinal || tried.error !== error))
        catalog.emit(deliveryFailed, { noticeId, channel, isFinal, cause: failure.cause });
      return state;
    });
  }
}
