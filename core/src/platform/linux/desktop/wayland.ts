import { SECOND } from '../../../contract/index.ts';
import { delay, startStopwatch, type Clock } from '../../../timers/clock.ts';
import type { Display, DisplayReading } from './display.ts';
import { UNNAMED } from './inhibitors.ts';
import { connectLocal } from './socket.ts';
import { textAt, WaylandWire, wordAt } from './wayland-wire.ts';

const IDLE_AFTER_MS = SECOND;
// Longer, so that a notification which heeds inhibitors has fired by then unless there is one.
const INPUT_IDLE_AFTER_MS = IDLE_AFTER_MS + 200;
const PROBE_LATE_AFTER_MS = IDLE_AFTER_MS + 400;
const PROOF_LASTS_MS = 5 * SECOND;
const AWAIT_PROBE_EVERY_MS = 100;

const EXT_IDLE = 'ext_idle_notifier_v1';
const KDE_IDLE = 'org_kde_kwin_idle';

/** In both protocols its events are "idle" and "resumed", and its first request destroys it. */
class Notification {
  readonly age: () => number;
  readonly #destroy: () => void;
  readonly #timeoutMs: number;
  /** Null unless it is idle. */
  sinceFired: (() => number) | null = null;

  constructor(wire: WaylandWire, clock: Clock, timeoutMs: number, request: (id: number) => void) {
    const id = wire.newObject((opcode) => (this.sinceFired = opcode === 0 ? startStopwatch(clock) : null));
    request(id);
    this.age = startStopwatch(clock);
    this.#timeoutMs = timeoutMs;
    this.#destroy = () => wire.send(id, 0);
  }

  get idleMs(): number {
    return this.sinceFired ? this.#timeoutMs + this.sinceFired() : 0;
  }

  destroy(): void {
    this.#destroy();
  }
}

/**
 * One seat's idle time. A plain notification does not fire under an inhibitor. But if it has already fired, wlroots
 * before 0.17 and KWin report neither the inhibitor nor any input under it. So while it is idle, fresh notifications
 * are set as probes, and it is believed only for as long as those fire too.
 */
class Seat {
  readonly #notify: () => Notification;
  /** Ignores inhibitors. Null where the compositor has no such thing. */
  readonly #input: Notification | null;
  #plain: Notification;
  #probe: Notification | null = null;
  #sinceProof: () => number = () => Infinity;

  constructor(notify: () => Notification, input: Notification | null) {
    this.#notify = notify;
    this.#input = input;
    this.#plain = notify();
  }

  /** Call just after a sync. Null until a probe has shown whether the seat is still idle. */
  read(): DisplayReading | null {
    this.#checkProbe();
    const { sinceFired, idleMs } = this.#plain;
    if (sinceFired) {
      this.#probe ??= this.#notify();
      if (Math.min(sinceFired(), this.#sinceProof()) > PROOF_LASTS_MS) return null;
    }
    if (!this.#input) return { idleMs, inhibitors: [] };
    return { idleMs: this.#input.idleMs, inhibitors: this.#input.sinceFired && !sinceFired ? [UNNAMED] : [] };
  }

  #checkProbe(): void {
    const probe = this.#probe;
    if (!probe) return;
    if (probe.sinceFired) this.#sinceProof = probe.sinceFired;
    else if (this.#plain.sinceFired) {
      if (probe.age() < PROBE_LATE_AFTER_MS) return;
      this.#plain.destroy();
      this.#plain = this.#notify();
    }
    probe.destroy();
    this.#probe = null;
  }
}

interface Global {
  id: number;
  name: string;
  version: number;
}

async function listGlobals(wire: WaylandWire): Promise<{ registry: number; globals: Global[] }> {
  const globals: Global[] = [];
  let isListed = false;
  const registry = wire.getRegistry((opcode, body) => {
    const id = wordAt(body, 0);
    if (opcode === 0) {
      const [name, next] = textAt(body, 4);
      globals.push({ id, name, version: wordAt(body, next) });
    }
    // Input on a seat that comes later would go unseen, so the caller has to connect again.
    if (isListed && globals.findLast((each) => each.id === id)?.name === 'wl_seat') wire.close();
  });
  await wire.sync();
  isListed = true;
  return { registry, globals };
}

async function watchSeats(
  wire: WaylandWire,
  clock: Clock,
): Promise<Pick<Display, 'input' | 'inhibitorSource'>> {
  const { registry, globals } = await listGlobals(wire);
  const protocol =
    globals.find(({ name }) => name === EXT_IDLE) ?? globals.find(({ name }) => name === KDE_IDLE);
  const seatGlobals = globals.filter(({ name }) => name === 'wl_seat');
  if (!protocol || seatGlobals.length === 0)
    return { input: { problem: 'The Wayland compositor does not report idle time.' }, inhibitorSource: null };

  const bind = ({ id, name }: Global, version: number): number => {
    const object = wire.newObject();
    wire.send(registry, 0, id, name, version, object);
    return object;
  };
  const isExt = protocol.name === EXT_IDLE;
  const tellsInputApart = isExt && protocol.version >= 2;
  const notifier = bind(protocol, tellsInputApart ? 2 : 1);
  const seats = seatGlobals.map((global) => {
    const seat = bind(global, 1);
    const plain = (id: number): void =>
      isExt
        ? wire.send(notifier, 1, id, IDLE_AFTER_MS, seat)
        : wire.send(notifier, 0, id, seat, IDLE_AFTER_MS);
    const inputOnly = (id: number): void => wire.send(notifier, 2, id, INPUT_IDLE_AFTER_MS, seat);
    return new Seat(
      () => new Notification(wire, clock, IDLE_AFTER_MS, plain),
      tellsInputApart ? new Notification(wire, clock, INPUT_IDLE_AFTER_MS, inputOnly) : null,
    );
  });

  async function read(): Promise<DisplayReading> {
    await wire.sync();
    const readings = seats.map((seat) => seat.read());
    if (!readings.every((reading) => reading !== null)) return delay(clock, AWAIT_PROBE_EVERY_MS).then(read);
    return {
      idleMs: Math.min(...readings.map(({ idleMs }) => idleMs)),
      inhibitors: readings.flatMap(({ inhibitors }) => inhibitors),
    };
  }
  return {
    input: { source: `the Wayland compositor (${isExt ? 'ext-idle-notify-v1' : KDE_IDLE})`, read },
    inhibitorSource: `the Wayland compositor${tellsInputApart ? '' : ' (which counts them as input)'}`,
  };
}

/** Null if no compositor listens at `path`. */
export async function connectWayland(path: string, clock: Clock): Promise<Display | null> {
  const socket = await connectLocal(path);
  if (!socket) return null;
  const wire = new WaylandWire(socket);
  try {
    return {
      type: 'wayland',
      ...(await watchSeats(wire, clock)),
      get isOpen() {
        return wire.isOpen;
      },
      close: () => wire.close(),
    };
  } catch (error) {
    wire.close();
    throw error;
  }
}
