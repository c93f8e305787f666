import { addressOfNotice, LINK_ROUTE, MINUTE, type Delivery } from '../../contract/index.ts';
import { successResult, type TimerResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import type { OwnerRuntime } from '../feature.ts';
import { attemptWithin, retryDelay, startWait, type AttemptFailure } from './attempt.ts';
import { findChannel, readChannels, readNoticeSettings, recordHealth, type ChannelRow } from './channels.ts';
import { countWaiting, isPassedOver, nextWaiting, recordAttempt } from './deliveries.ts';
import { channelSet, deliveryFailed } from './events.ts';
import { writeMessage } from './messages.ts';
import { readNotice } from './notices.ts';
import { postNotice } from './post-notice.ts';
import { runNoticeCommand } from './run-notice-command.ts';
import { withLastLines } from './tails.ts';
import { withoutWebToken } from './web-token.ts';

const TIMEOUT_MS = MINUTE;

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
    const { catalog } = this.#runtime;
    this.#isStarted = true;
    catalog.on(channelSet, ({ name }) => catalog.afterCommit(() => catalog.db.open && this.wake(name)));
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
    if (askedMs !== undefined) this.#pauses.set(name, startWait(clock, askedMs));
    return successResult(0, { type: 'recur', afterMs: askedMs ?? retryDelay(next.attempts) });
  }

  #attempt(channel: ChannelRow, noticeId: number): Promise<AttemptFailure | 'stopped' | null> {
    const runtime = this.#runtime;
    const stored = withoutWebToken(runtime.owner.home, readNotice(runtime.catalog, noticeId));
    const notice = channel.tail ? withLastLines(stored, stored.tails) : { ...stored, tails: [] };
    const origin = readNoticeSettings(runtime.context).link;
    const link = origin ? `${origin}/${LINK_ROUTE}${addressOfNotice(notice)}` : undefined;
    const message = writeMessage(channel.format, { ...notice, link });
    const limits = { timeoutMs: TIMEOUT_MS, stopping: runtime.stopping };
    if (channel.format !== 'command')
      return attemptWithin(runtime, limits, (parts) => postNotice(channel, message, parts));
    return attemptWithin(
      runtime,
      limits,
      (parts) => runNoticeCommand(channel, { ...notice, link }, message, parts),
      {
        what: 'The command did not end',
        isFinal: true,
      },
    );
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
