import { busObject } from './bus.ts';
import { LOGIND, readLockedHint, type Login } from './logind.ts';
import type { Survey } from './survey.ts';

/** KDE's is the first. On GNOME that one exists too, but refuses GetActive. */
const SCREEN_SAVERS = ['org.freedesktop', 'org.gnome', 'org.cinnamon', 'org.mate', 'org.xfce'].map((maker) =>
  busObject(`${maker}.ScreenSaver`),
);

/** Whether every one of these logins is locked. Null if logind cannot tell. */
export async function areLocked({ busOf }: Survey, logins: Login[]): Promise<boolean | null> {
  const bus = busOf('system', LOGIND.name);
  if (!bus || logins.length === 0) return null;
  return (await Promise.all(logins.map((login) => readLockedHint(bus, login)))).every(Boolean);
}

/** Lull's own keep-awake touches none of these. A locker that tells nobody, such as swaylock, goes unseen. */
export async function readLock(survey: Survey): Promise<{ locked: boolean; sources: string[] }> {
  const own = survey.logins.filter(({ isOwn }) => isOwn);
  const answers = await Promise.all([
    areLocked(survey, own).then((locked) => ({ source: 'logind', locked })),
    ...SCREEN_SAVERS.map(async (saver) => ({
      source: saver.name,
      locked: (await survey.busOf('session', saver.name)?.call<boolean>(saver, 'GetActive')) ?? null,
    })),
  ]);
  const known = answers.filter(({ locked }) => locked !== null);
  return { locked: known.some(({ locked }) => locked), sources: known.map(({ source }) => source) };
}
