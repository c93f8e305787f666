import type { KeepAwake } from '../../../contract/index.ts';
import { Bus, busObject, type BusObject } from './bus.ts';
import { GNOME_FLAGS, GNOME_SESSION } from './inhibitors.ts';
import { OWN_NAME, takeLogindLock } from './logind-lock.ts';

const WHY = 'Jobs are running';
const POWER_MANAGER = busObject('org.freedesktop.PowerManagement', {
  path: '/org/freedesktop/PowerManagement/Inhibit',
  interface: 'org.freedesktop.PowerManagement.Inhibit',
});

/** Each holds off sleep alone, so the screen still dims and locks. */
const DESKTOPS: { object: BusObject; inhibit: [signature: string, ...body: unknown[]]; undo: string }[] = [
  { object: GNOME_SESSION, inhibit: ['susu', OWN_NAME, 0, WHY, GNOME_FLAGS.suspend], undo: 'Uninhibit' },
  { object: POWER_MANAGER, inhibit: ['ss', OWN_NAME, WHY], undo: 'UnInhibit' },
];

/** A desktop drops an inhibitor when the connection that asked for it closes, as it does however Lull ends. */
async function askDesktop(env: NodeJS.ProcessEnv): Promise<KeepAwake | null> {
  const bus = await Bus.session(env);
  if (!bus) return null;
  for (const { object, inhibit, undo } of DESKTOPS) {
    const cookie = await bus.call<number>(object, 'Inhibit', ...inhibit).catch(() => null);
    if (cookie === null) continue;
    const close = (): void => bus.close();
    return {
      held: () => bus.isOpen,
      release: () => void bus.call(object, undo, 'u', cookie).then(close, close),
    };
  }
  bus.close();
  return null;
}

/**
 * Asks the desktop and logind both, because a job may outlast the desktop, and polkit lets only a user at the machine
 * block sleep through logind. It lets anyone block logind's idle action, which is the last resort.
 */
export async function keepAwake(env: NodeJS.ProcessEnv): Promise<KeepAwake> {
  const sleep = takeLogindLock(env, { what: 'sleep', mode: 'block', why: WHY });
  const [desktop, refused] = await Promise.all([askDesktop(env), sleep.refusal]);
  const idle = refused && !desktop ? takeLogindLock(env, { what: 'idle', mode: 'block', why: WHY }) : null;
  await idle?.refusal;

  const blocksSleep = (): boolean => sleep.isHeld() || Boolean(desktop?.held());
  return {
    held: () => blocksSleep() || Boolean(idle?.isHeld()),
    refusal() {
      if (blocksSleep()) return null;
      const cause = refused ?? 'its lock was taken away';
      return idle?.isHeld()
        ? `Lull may not block sleep (${cause}). It holds off only logind's idle action, so a login screen can still put the machine to sleep.`
        : `Lull cannot keep the machine awake (${cause}).`;
    },
    release() {
      for (const hold of [sleep, desktop, idle]) hold?.release();
    },
  };
}
