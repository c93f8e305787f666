import type { Inhibitor } from '../../contract/index.ts';
import type { DesktopSample, DesktopWatch } from '../base/hardware.ts';
import { readTool } from './tools.ts';

const IOREG = '/usr/sbin/ioreg';
/** Input is read up to five times a second, and each reading starts a program, so the rest is read less often. */
const SESSION_MAX_AGE_MS = 2000;
const KEEPS_DISPLAY_ON =
  /^ +pid \d+\((.*)\): \[\w+\] (?:[\d:]+ )?(?:PreventUserIdleDisplaySleep|NoDisplaySleepAssertion) named: "(.*)"(.*)$/gm;

/** Parses `ioreg -r -c IOHIDSystem`, which counts nanoseconds. */
export function parseIdleMs(output: string): number | null {
  const times = [...output.matchAll(/"HIDIdleTime" = (\d+)/g)].map(([, ns]) => Math.floor(Number(ns) / 1e6));
  return times.length > 0 ? Math.min(...times) : null;
}

/** Parses `ioreg -n Root`. Only the session on the screen counts, since another user may be working in it. */
export function parseLocked(output: string): boolean | null {
  const sessions = /"IOConsoleUsers" = \((.*)\)/.exec(output)?.[1]?.split('},{');
  const onScreen = sessions?.find((session) => session.includes('"kCGSSessionOnConsoleKey"=Yes'));
  return sessions ? onScreen?.includes('"CGSSessionScreenIsLocked"=Yes') === true : null;
}

/** Parses `pmset -g assertions`. One that only keeps the machine awake, as Lull's own does, says nothing of a viewer. */
export function parseInhibitors(output: string): Inhibitor[] | null {
  if (!/^(Assertion status system-wide:|No assertions\.)$/m.test(output)) return null;
  return [...output.matchAll(KEEPS_DISPLAY_ON)]
    .filter(([, , , state = '']) => !/timed out|Suspended/.test(state))
    .map(([, who, why]) => ({ who: who || null, why: why || null }));
}

interface Session {
  at: number;
  locked: boolean | null;
  inhibitors: Inhibitor[] | null;
}

export function watchDesktop(read = readTool, now = Date.now): DesktopWatch {
  const readOrEmpty = (program: string, args: string[]): Promise<string> =>
    read(program, args).catch(() => '');
  let session: Session | undefined;

  async function readSession(): Promise<Session> {
    const at = now();
    const [root, assertions] = await Promise.all([
      readOrEmpty(IOREG, ['-n', 'Root', '-d', '1', '-w', '0']),
      readOrEmpty('/usr/bin/pmset', ['-g', 'assertions']),
    ]);
    return { at, locked: parseLocked(root), inhibitors: parseInhibitors(assertions) };
  }

  async function sample(): Promise<DesktopSample> {
    const idleMs = parseIdleMs(await readOrEmpty(IOREG, ['-r', '-c', 'IOHIDSystem', '-d', '1', '-w', '0']));
    // Input since the last reading may have unlocked the screen.
    const maxAgeMs = session?.locked ? Math.min(idleMs ?? 0, SESSION_MAX_AGE_MS) : SESSION_MAX_AGE_MS;
    if (!session || Math.abs(now() - session.at) >= maxAgeMs) session = await readSession();
    const { inhibitors } = session;
    const locked = session.locked === true;
    const sources = {
      input: idleMs === null ? null : 'IOKit',
      lock: session.locked === null ? null : 'IOKit',
      inhibitors: inhibitors && 'pmset',
    };
    if (idleMs === null)
      return {
        type: 'unreadable',
        problem: 'macOS did not say how long ago the last input was.',
        locked,
        sources,
      };
    // Every Mac can report them, so silence is a fault, and may hide a film.
    if (!inhibitors)
      return { type: 'unreadable', problem: 'macOS did not say what keeps the display on.', locked, sources };
    return { type: 'read', idleMs, locked, inhibitors, sources };
  }

  return { read: sample, close: () => {} };
}
