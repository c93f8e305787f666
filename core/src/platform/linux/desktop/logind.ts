import { busObject, type Bus, type BusObject } from './bus.ts';

export const LOGIND = busObject('org.freedesktop.login1', { interface: 'org.freedesktop.login1.Manager' });

/** A graphical login. */
export interface Login {
  path: string;
  isOwn: boolean;
  isLoginScreen: boolean;
  type: 'wayland' | 'x11';
  /** It is the one that its screen shows. */
  isActive: boolean;
  display: string;
}

interface SessionProperties {
  Type: string;
  Class: string;
  State: string;
  Active: boolean;
  Display: string;
}

type SessionRow = [id: string, uid: number, user: string, seat: string, path: string];

const session = (path: string): BusObject => ({
  ...LOGIND,
  path,
  interface: 'org.freedesktop.login1.Session',
});

/** This user's graphical logins, and those of others at this machine's screens. */
export async function listLogins(bus: Bus): Promise<Login[]> {
  const rows = (await bus.call<SessionRow[]>(LOGIND, 'ListSessions')) ?? [];
  const logins = rows.map(async ([, uid, , seat, path]): Promise<Login[]> => {
    const isOwn = uid === process.getuid?.();
    const found = isOwn || seat ? await bus.properties<SessionProperties>(session(path)) : null;
    // A session stays `closing` for as long as any of its processes outlives the logout.
    if (!found || found.State === 'closing') return [];
    const isLoginScreen = !found.Class.startsWith('user');
    const { Type: type, Active: isActive, Display: display } = found;
    return type === 'wayland' || type === 'x11'
      ? [{ path, isOwn, isLoginScreen, type, isActive, display }]
      : [];
  });
  return (await Promise.all(logins)).flat();
}

export function readLockedHint(bus: Bus, { path }: Login): Promise<boolean | null> {
  return bus.property(session(path), 'LockedHint');
}

/** What XDG_RUNTIME_DIR would be, for an engine that cron or a system service started. */
export async function readRuntimeFolder(bus: Bus): Promise<string | undefined> {
  const users = await bus.call<[uid: number, name: string, path: string][]>(LOGIND, 'ListUsers');
  const [, , path] = users?.find(([uid]) => uid === process.getuid?.()) ?? [];
  const user = path && { ...LOGIND, path, interface: 'org.freedesktop.login1.User' };
  return (user && (await bus.property<string>(user, 'RuntimePath'))) || undefined;
}
