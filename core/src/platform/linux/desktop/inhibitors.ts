import { readFile } from 'node:fs/promises';
import type { Inhibitor } from '../../../contract/index.ts';
import { busObject, type Bus } from './bus.ts';
import { OWN_NAME } from './logind-lock.ts';
import { LOGIND } from './logind.ts';

export const GNOME_SESSION = busObject('org.gnome.SessionManager');
export const GNOME_FLAGS = { suspend: 4, idle: 8 };
const KDE_POLICY = busObject('org.kde.Solid.PowerManagement.PolicyAgent');
const KDE_SCREEN_POLICY = 4;

export const UNNAMED: Inhibitor = { who: null, why: null };

/** With its process, where the source tells. */
export type ReportedInhibitor = Inhibitor & { pid?: number | undefined };

/** What one source reports, Lull's own included. Null if it cannot. */
type Report = Promise<ReportedInhibitor[] | null>;
type Row = [what: string, who: string, why: string, mode: string, uid?: number, pid?: number];

const named = (who?: string | null, why?: string | null): Inhibitor => ({
  who: who || null,
  why: why || null,
});

/** One that holds off only sleep, as for music or a download, does not say that anyone is watching. */
function blockingIdle(rows: Row[]): ReportedInhibitor[] {
  return rows
    .filter(([what, , , mode]) => what.split(':').includes('idle') && mode.startsWith('block'))
    .map(([, who, why, , , pid]) => ({ ...named(who, why), pid }));
}

async function askLogind(bus: Bus): Report {
  const rows = await bus.call<Row[]>(LOGIND, 'ListInhibitors');
  return rows && blockingIdle(rows);
}

async function askGnome(bus: Bus): Report {
  const isInhibited = await bus.call<boolean>(GNOME_SESSION, 'IsInhibited', 'u', GNOME_FLAGS.idle);
  if (!isInhibited) return isInhibited === null ? null : [];
  const paths = (await bus.call<string[]>(GNOME_SESSION, 'GetInhibitors')) ?? [];
  const each = paths.map(async (path) => {
    const object = { ...GNOME_SESSION, path, interface: `${GNOME_SESSION.name}.Inhibitor` };
    const [flags, who, why] = await Promise.all([
      bus.call<number>(object, 'GetFlags'),
      bus.call<string>(object, 'GetAppId'),
      bus.call<string>(object, 'GetReason'),
    ]);
    return (flags ?? 0) & GNOME_FLAGS.idle ? [named(who, why)] : [];
  });
  const found = (await Promise.all(each)).flat();
  return found.length > 0 ? found : [UNNAMED];
}

async function askKde(bus: Bus): Report {
  const isInhibited = await bus.call<boolean>(KDE_POLICY, 'HasInhibition', 'u', KDE_SCREEN_POLICY);
  if (!isInhibited) return isInhibited === null ? null : [];
  const rows = await bus.property<Row[]>(KDE_POLICY, 'ActiveInhibitions');
  if (rows) return blockingIdle(rows);
  // Older releases of Plasma list every inhibitor alike, as pairs or as a dictionary.
  const listed = (await bus.call<string[][] | Record<string, string>>(KDE_POLICY, 'ListInhibitions')) ?? [];
  const pairs = Array.isArray(listed) ? listed : Object.entries(listed);
  return pairs.length > 0 ? pairs.map(([who, why]) => named(who, why)) : [UNNAMED];
}

export const INHIBITOR_SERVICES = [
  { bus: 'session', name: GNOME_SESSION.name, source: "GNOME's session manager", ask: askGnome },
  { bus: 'session', name: KDE_POLICY.name, source: "KDE's power manager", ask: askKde },
  { bus: 'system', name: LOGIND.name, source: 'logind', ask: askLogind },
] as const;

/** A job under systemd-inhibit would otherwise pause itself, and hold its inhibitor for as long as it was paused. */
async function isOwn({ who, pid }: ReportedInhibitor): Promise<boolean> {
  const environment = pid ? await readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '') : '';
  return who === OWN_NAME || `\0${environment}`.includes('\0LULL_JOB_ID=');
}

/** Desktops pass inhibitors on to each other, so one can be reported twice, and Lull's own can come back. */
export async function ofOtherPrograms(reported: ReportedInhibitor[]): Promise<Inhibitor[]> {
  const keyOf = ({ who, why }: Inhibitor): string => JSON.stringify([who, why]);
  const others = new Map(reported.map(({ who, why }) => [keyOf({ who, why }), { who, why }]));
  for (const each of reported) if (await isOwn(each)) others.delete(keyOf(each));
  if (others.size > 1) others.delete(keyOf(UNNAMED));
  return [...others.values()];
}
