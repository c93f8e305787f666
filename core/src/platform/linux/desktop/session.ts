import { readdir } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { busObject, type Bus } from './bus.ts';
import type { Login } from './logind.ts';

const USER_MANAGER = busObject('org.freedesktop.systemd1', { interface: 'org.freedesktop.systemd1.Manager' });

/** Where this user's displays may be. Any of it can be left over from an earlier login. */
export interface DisplayPlaces {
  waylandSockets: string[];
  /** False if the sockets were only come across, as those of a compositor in a window would be. */
  namesWayland: boolean;
  x11Numbers: string[];
  authorities: string[];
}

/** What a desktop has told the user's systemd, which a service that started before the login did not inherit. */
async function readManagerEnvironment(bus: Bus | null): Promise<NodeJS.ProcessEnv> {
  const lines = (await bus?.property<string[]>(USER_MANAGER, 'Environment')) ?? [];
  return Object.fromEntries(lines.map((line) => [line.split('=', 1)[0], line.slice(line.indexOf('=') + 1)]));
}

const distinct = (values: (string | undefined)[]): string[] => [
  ...new Set(values.flatMap((value) => value || [])),
];

export async function findDisplayPlaces(
  env: NodeJS.ProcessEnv,
  runtimeFolder: string | undefined,
  sessionBus: Bus | null,
  logins: Login[],
): Promise<DisplayPlaces> {
  const environments = [env, await readManagerEnvironment(sessionBus)];
  const names = runtimeFolder ? await readdir(runtimeFolder).catch(() => []) : [];
  const inRuntimeFolder = (name: string | undefined): string | undefined =>
    name && (isAbsolute(name) ? name : runtimeFolder && join(runtimeFolder, name));
  const displays = [...environments.map(({ DISPLAY }) => DISPLAY), ...logins.map(({ display }) => display)];
  return {
    waylandSockets: distinct(
      [
        ...environments.map(({ WAYLAND_DISPLAY }) => WAYLAND_DISPLAY),
        ...names.filter((name) => /^wayland-\d+$/.test(name)),
      ].map(inRuntimeFolder),
    ),
    namesWayland: environments.some(({ WAYLAND_DISPLAY }) => WAYLAND_DISPLAY),
    // A display with a host name, as ssh forwards, says nothing of who uses this machine.
    x11Numbers: distinct(displays.map((display) => /^(?:unix)?:(\d+)(?:\.\d+)?$/.exec(display ?? '')?.[1])),
    authorities: distinct([
      ...environments.map(({ XAUTHORITY }) => XAUTHORITY),
      // Where GDM and SDDM keep theirs.
      ...['gdm/Xauthority', ...names.filter((name) => name.startsWith('xauth_'))].map(inRuntimeFolder),
      env.HOME && join(env.HOME, '.Xauthority'),
    ]),
  };
}
