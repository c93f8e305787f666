import { MINUTE, SECOND } from '../../../contract/index.ts';
import { startStopwatch, type Clock } from '../../../timers/clock.ts';
import type { DisplayReading } from './display.ts';
import { UNNAMED } from './inhibitors.ts';
import type { WaylandWire } from './wayland-wire.ts';

const IDLE_AFTER_MS = SECOND;
// Longer, so that a notification which heeds inhibitors has fired by then unless there is one.
const INPUT_IDLE_AFTER_MS = IDLE_AFTER_MS + 200;
const LATE_AFTER_MS = IDLE_AFTER_MS + 400;
const PROOF_LASTS_MS = 5 * SECOND;
const REST_AFTER_MS = 10 * SECOND;
const RESTING_IDLE_AFTER_MS = MINUTE;

/** Asks the compositor for a notification with this id. */
type Request = (id: number, timeoutMs: number) => void;

interface Requests {
  plain: Request;
  /** Ignores inhibitors. Null where the compositor has no such thing. */
  inputOnly: Request | null;
}

interface Notification {
  age: () => number;
  /** Null unless it is idle. */
  sinceFired: (() => number) | null;
  idleMs: () => number;
  destroy: () => void;
}

/** The notifications that exist only while the seat is being read. */
interface Watch {
  plain: Notification;
  input: Notification | null;
  probe: Notification | null;
  sinceProof: () => number;
}

/**
 * One seat's idle time. A plain notification does not fire under an inhibitor. But if it has already fired, sway 1.7
 * reports neither the inhibitor nor any input under it. So while it is idle, fresh notifications are set as probes, and
 * it is believed only for as long as those fire too.
 */
export class Seat {
  readonly #wire: WaylandWire;
  readonly #clock: Clock;
  readonly #requests: Requests;
  /** Keeps the idle time between readings. A short one would wake the engine at every pause in the user's typing. */
  #resting: Notification;
  #watch: Watch | null = null;
  #sinceRead: () => number = () => 0;

  constructor(wire: WaylandWire, clock: Clock, requests: Requests) {
    this.#wire = wire;
    this.#clock = clock;
    this.#requests = requests;
    this.#resting = this.#notify(RESTING_IDLE_AFTER_MS);
  }

  /** Call just after a sync. Null until a probe has shown whether the seat is still idle. */
  read(): DisplayReading | null {
    this.#sinceRead = startStopwatch(this.#clock);
    const watch = (this.#watch ??= this.#startWatch());
    this.#checkProbe(watch);
    const { plain, input, sinceProof } = watch;
    if (plain.sinceFired) {
      watch.probe ??= this.#notify(IDLE_AFTER_MS);
      if (Math.min(plain.sinceFired(), sinceProof()) > PROOF_LASTS_MS) return null;
    } else if (this.#resting.sinceFired && plain.age() >= LATE_AFTER_MS) this.#forgetIdleTime();

    const idleMs = plain.sinceFired ? Math.max(plain.idleMs(), this.#resting.idleMs()) : 0;
    const isInhibited = input?.sinceFired && !plain.sinceFired;
    return { idleMs: Math.max(idleMs, input?.idleMs() ?? 0), inhibitors: isInhibited ? [UNNAMED] : [] };
  }

  #startWatch(): Watch {
    const { inputOnly } = this.#requests;
    const plain = this.#notify(IDLE_AFTER_MS);
    const input = inputOnly && this.#notify(INPUT_IDLE_AFTER_MS, inputOnly);
    return { plain, input, probe: null, sinceProof: () => Infinity };
  }

  #checkProbe(watch: Watch): void {
    const { probe, plain } = watch;
    if (!probe) return;
    if (probe.sinceFired) watch.sinceProof = probe.sinceFired;
    else if (plain.sinceFired) {
      if (probe.age() < LATE_AFTER_MS) return;
      plain.destroy();
      watch.plain = this.#notify(IDLE_AFTER_MS);
      this.#forgetIdleTime();
    }
    probe.destroy();
    watch.probe = null;
  }

  #forgetIdleTime(): void {
    this.#resting.destroy();
    this.#resting = this.#notify(RESTING_IDLE_AFTER_MS);
  }

  #restIfUnread(): void {
    if (!this.#watch || this.#sinceRead() < REST_AFTER_MS) return;
    const { plain, input, probe } = this.#watch;
    for (const notification of [plain, input, probe]) notification?.destroy();
    this.#watch = null;
  }

  /** In both protocols its events are "idle" and "resumed", and its first request destroys it. */
  #notify(timeoutMs: number, request = this.#requests.plain): Notification {
    const id = this.#wire.newObject((opcode) => {
      notification.sinceFired = opcode === 0 ? startStopwatch(this.#clock) : null;
      this.#restIfUnread();
    });
    const notification: Notification = {
      age: startStopwatch(this.#clock),
      sinceFired: null,
      idleMs: () => (notification.sinceFired ? timeoutMs + notification.sinceFired() : 0),
      destroy: () => this.#wire.send(id, 0),
    };
    request(id, timeoutMs);
    return notification;
  }
}
