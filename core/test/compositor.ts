import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import { encodeMessage, readMessages, textAt, wordAt } from '../src/platform/linux/desktop/wayland-wire.ts';
import type { Clock } from '../src/timers/clock.ts';

export interface CompositorOptions {
  /** With their versions. There is always a seat. */
  globals: Record<string, number>;
  /** As sway 1.7: under an inhibitor, a notification that has fired is not told of anything. */
  silentUnderInhibitor?: boolean;
}

interface Timer {
  socket: Socket;
  id: number;
  timeoutMs: number;
  heedsInhibitors: boolean;
  isIdle: boolean;
  cancel?: () => void;
}

/** The idle protocols of a Wayland compositor, on a clock that a test moves. */
export class MockCompositor {
  readonly #clock: Clock;
  readonly #options: CompositorOptions;
  readonly #server = createServer((socket) => this.#serve(socket));
  readonly #sockets = new Set<Socket>();
  readonly timers = new Set<Timer>();
  #isInhibited = false;

  static async start(path: string, clock: Clock, options: CompositorOptions): Promise<MockCompositor> {
    const compositor = new MockCompositor(clock, options);
    await once(compositor.#server.listen(path), 'listening');
    onTestFinished(() => compositor.stop());
    return compositor;
  }

  private constructor(clock: Clock, options: CompositorOptions) {
    this.#clock = clock;
    this.#options = options;
  }

  input(): void {
    for (const timer of this.timers) this.#restart(timer);
  }

  setInhibited(isInhibited: boolean): void {
    this.#isInhibited = isInhibited;
    for (const timer of this.timers) if (timer.heedsInhibitors) this.#restart(timer);
  }

  stop(): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #restart(timer: Timer): void {
    const tell = (isIdle: boolean): void => {
      if (timer.isIdle !== isIdle) timer.socket.write(encodeMessage(timer.id, isIdle ? 0 : 1, []));
      timer.isIdle = isIdle;
    };
    timer.cancel?.();
    const isHeld = this.#isInhibited && timer.heedsInhibitors;
    if (!isHeld || !this.#options.silentUnderInhibitor) tell(false);
    if (!isHeld) timer.cancel = this.#clock.after(timer.timeoutMs, () => tell(true));
  }

  #serve(socket: Socket): void {
    this.#sockets.add(socket.on('error', () => {}));
    const objects = new Map<number, string | Timer>([[1, 'wl_display']]);
    const send = (id: number, opcode: number, ...args: (number | string)[]) =>
      socket.write(encodeMessage(id, opcode, args));
    const addTimer = (id: number, timeoutMs: number, heedsInhibitors: boolean): void => {
      const timer = { socket, id, timeoutMs, heedsInhibitors, isIdle: false };
      objects.set(id, timer);
      this.timers.add(timer);
      this.#restart(timer);
    };
    readMessages(socket, (id, opcode, body) => {
      const object = objects.get(id);
      if (typeof object === 'object') {
        object.cancel?.();
        this.timers.delete(object);
        send(1, 1, id);
      } else if (object === 'wl_display' && opcode === 0) {
        send(wordAt(body, 0), 0, 0);
        send(1, 1, wordAt(body, 0));
      } else if (object === 'wl_display') {
        objects.set(wordAt(body, 0), 'wl_registry');
        for (const [index, global] of Object.entries({ wl_seat: 1, ...this.#options.globals }).entries())
          send(wordAt(body, 0), 0, index + 1, ...global);
      } else if (object === 'wl_registry') {
        const [name, next] = textAt(body, 4);
        objects.set(wordAt(body, next + 4), name);
      } else if (object === 'ext_idle_notifier_v1') addTimer(wordAt(body, 0), wordAt(body, 4), opcode === 1);
      else if (object === 'org_kde_kwin_idle') addTimer(wordAt(body, 0), wordAt(body, 8), true);
    });
  }
}
