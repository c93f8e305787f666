import { SECOND } from '../../../contract/index.ts';
import type { SleepEvent, SleepWatch } from '../../base/hardware.ts';
import { Bus } from './bus.ts';
import { takeLogindLock, type LogindLock } from './logind-lock.ts';
import { LOGIND } from './logind.ts';

const RECONNECT_MS = 30 * SECOND;

/** Hears logind's PrepareForSleep. Without a delay lock the machine could be asleep before the signal was read. */
export class LogindSleepWatch implements SleepWatch {
  readonly #env: NodeJS.ProcessEnv;
  readonly #listener: (event: SleepEvent) => void;
  #bus: Promise<Bus | null>;
  #lock: LogindLock | null = null;
  #closed = false;

  constructor(env: NodeJS.ProcessEnv, listener: (event: SleepEvent) => void) {
    this.#env = env;
    this.#listener = listener;
    this.#bus = this.#connect();
  }

  async source(): Promise<string | null> {
    const names = await (await this.#bus)?.listNames().catch(() => null);
    return names?.has(LOGIND.name) ? 'logind' : null;
  }

  close(): void {
    this.#closed = true;
    this.#releaseLock();
    void this.#bus.then((bus) => bus?.close());
  }

  async #connect(isRetry = false): Promise<Bus | null> {
    const bus = this.#closed ? null : await Bus.system(this.#env);
    if (!bus) {
      if (isRetry) this.#reconnectLater();
      return null;
    }
    bus.onClose(() => this.#reconnectLater());
    try {
      await bus.onSignal(LOGIND, 'PrepareForSleep', ([isStarting]) => this.#hear(isStarting === true));
      if ((await bus.listNames()).has(LOGIND.name)) this.#takeLock();
    } catch {
      bus.close();
    }
    return bus;
  }

  #reconnectLater(): void {
    // A lock that nothing would release delays every sleep by logind's full five seconds.
    this.#releaseLock();
    if (!this.#closed) setTimeout(() => void (this.#bus = this.#connect(true)), RECONNECT_MS).unref();
  }

  #hear(isStarting: boolean): void {
    if (this.#closed) return;
    try {
      this.#listener(isStarting ? 'suspend' : 'resume');
    } finally {
      if (isStarting) this.#releaseLock();
      else this.#takeLock();
    }
  }

  #takeLock(): void {
    if (this.#closed) return;
    this.#lock ??= takeLogindLock(this.#env, {
      what: 'sleep',
      mode: 'delay',
      why: 'Noting the time of sleep',
    });
  }

  #releaseLock(): void {
    this.#lock?.release();
    this.#lock = null;
  }
}
