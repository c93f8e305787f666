import { delay, type Clock } from '../../../timers/clock.ts';
import type { Display, DisplayAbilities, DisplayReading } from './display.ts';
import { connectLocal } from './socket.ts';
import { Seat } from './wayland-seat.ts';
import { textAt, WaylandWire, wordAt } from './wayland-wire.ts';

const AWAIT_PROBE_EVERY_MS = 100;

const EXT_IDLE = 'ext_idle_notifier_v1';
const KDE_IDLE = 'org_kde_kwin_idle';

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

async function watchSeats(wire: WaylandWire, clock: Clock): Promise<DisplayAbilities> {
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
    return new Seat(wire, clock, {
      plain: (id, ms) =>
        isExt ? wire.send(notifier, 1, id, ms, seat) : wire.send(notifier, 0, id, seat, ms),
      inputOnly: tellsInputApart ? (id, ms) => wire.send(notifier, 2, id, ms, seat) : null,
    });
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
