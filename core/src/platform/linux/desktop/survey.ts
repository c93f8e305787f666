import { messageOf } from '../../../contract/index.ts';
import type { Clock } from '../../../timers/clock.ts';
import { Bus, busObject } from './bus.ts';
import type { Display } from './display.ts';
import { listLogins, LOGIND, readRuntimeFolder, type Login } from './logind.ts';
import { findDisplayPlaces } from './session.ts';
import { connectWayland } from './wayland.ts';
import { connectX11 } from './x11.ts';

export const MUTTER = busObject('org.gnome.Mutter.IdleMonitor', {
  path: '/org/gnome/Mutter/IdleMonitor/Core',
});

/** What there is to read at one moment. */
export interface Survey {
  /** A service on the session or the system bus. Null if it is not running. */
  busOf: (kind: 'session' | 'system', name: string) => Bus | null;
  logins: Login[];
  displays: Display[];
  /** Whether a connection has closed since. */
  isOutdated: () => boolean;
}

/** Finds the user's desktop anew each time, and keeps the connections that are still good. */
export class Surveyor {
  readonly #env: NodeJS.ProcessEnv;
  readonly #clock: Clock;
  readonly #displays = new Map<string, Display>();
  #buses: Record<'session' | 'system', Bus | null> = { session: null, system: null };

  constructor(env: NodeJS.ProcessEnv, clock: Clock) {
    this.#env = env;
    this.#clock = clock;
  }

  async survey(): Promise<Survey> {
    const [env, buses] = [this.#env, this.#buses];
    if (!buses.system?.isOpen) buses.system = await Bus.system(env);
    const systemNames = await buses.system?.listNames();
    const logind = systemNames?.has(LOGIND.name) ? buses.system : null;
    const sessions = logind ? await listLogins(logind) : [];
    const logins = sessions.filter(({ isLoginScreen }) => !isLoginScreen);
    const runtimeFolder = env.XDG_RUNTIME_DIR || (logind ? await readRuntimeFolder(logind) : undefined);
    if (!buses.session?.isOpen) buses.session = await Bus.session(env, runtimeFolder);
    const names = { system: systemNames, session: await buses.session?.listNames() };

    const own = logins.filter(({ isOwn }) => isOwn);
    const places = await findDisplayPlaces(env, runtimeFolder, buses.session, own);
    const wayland = await this.#connect('wayland', places.waylandSockets, (path) =>
      connectWayland(path, this.#clock),
    );
    const hasLogin = (type: Login['type']): boolean => own.some((login) => login.type === type);
    // The X display of a Wayland session is XWayland, which a connection would start for nothing.
    const isWayland = hasLogin('wayland') || (wayland.length > 0 && places.namesWayland);
    const numbers = isWayland && !hasLogin('x11') ? [] : places.x11Numbers;
    const x11 = await this.#connect('x11', numbers, (number) =>
      connectX11(number, places.authorities, this.#clock),
    );
    // A DISPLAY that is left from an earlier login may now be XWayland, or the login screen.
    const mayBeStale =
      !hasLogin('x11') && (wayland.length > 0 || sessions.some((each) => each.isLoginScreen));

    const displays = [...wayland, ...x11.filter(({ input }) => 'read' in input || !mayBeStale)];
    const connections = [buses.system, buses.session, ...displays].filter((each) => each?.isOpen);
    const found = { ...buses };
    return {
      busOf: (kind, name) => (names[kind]?.has(name) ? found[kind] : null),
      logins,
      displays,
      isOutdated: () => connections.some((each) => !each?.isOpen),
    };
  }

  close(): void {
    for (const connection of [...Object.values(this.#buses), ...this.#displays.values()]) connection?.close();
    this.#displays.clear();
  }

  async #connect(
    type: Display['type'],
    places: string[],
    connect: (place: string) => Promise<Display | null>,
  ): Promise<Display[]> {
    for (const [place, display] of this.#displays)
      if (display.type === type && !(display.isOpen && places.includes(place))) {
        display.close();
        this.#displays.delete(place);
      }
    const found = places.map(async (place): Promise<Display | null> => {
      try {
        const display = this.#displays.get(place) ?? (await connect(place));
        if (display) this.#displays.set(place, display);
        return display;
      } catch (error) {
        const problem = `The display cannot be read: ${messageOf(error)}.`;
        return { type, isOpen: false, input: { problem }, inhibitorSource: null, close: () => {} };
      }
    });
    return (await Promise.all(found)).filter((display) => display !== null);
  }
}
