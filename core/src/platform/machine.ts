import { readlinkSync } from 'node:fs';
import { uptime } from 'node:os';
import { formatOffset, isZone, MINUTE, tryOr } from '../contract/index.ts';
import { currentBoot, isCurrentBoot } from './process-probe.ts';
import { stampSystemZones } from './zones/system-zones.ts';

/** The computer's current time zone and boot. */
export interface Machine {
  zone: () => string;
  /** Changes when the rules of the zones do. */
  zoneRules?: () => string;
  boot: () => { id: string; at: number };
  isCurrentBoot: (id: string) => boolean;
}

/** Where the system's zone link points: /etc/localtime, or the file that TZ names. */
function readZoneLink(): string {
  const { TZ } = process.env;
  if (TZ && !/^:?\//.test(TZ)) return TZ;
  return tryOr(() => readlinkSync(TZ?.replace(/^:/, '') ?? '/etc/localtime'), TZ ?? '');
}

function detectZone(link: string): string {
  // Node looks up the zone once, and again only when TZ is assigned.
  const { TZ } = process.env;
  process.env.TZ = TZ ?? 'UTC';
  if (TZ === undefined) delete process.env.TZ;

  const linked = /zoneinfo[^/]*\/(?:posix\/)?(.+)$/.exec(link)?.[1];
  const names = [linked, new Intl.DateTimeFormat().resolvedOptions().timeZone];
  return names.find((name) => name && isZone(name)) ?? formatOffset(-new Date().getTimezoneOffset() * MINUTE);
}

let cached: { link: string; zone: string } | undefined;

export const thisMachine: Machine = {
  zone() {
    const link = readZoneLink();
    if (cached?.link !== link) cached = { link, zone: detectZone(link) };
    return cached.zone;
  },
  zoneRules: stampSystemZones,
  boot: () => ({ id: currentBoot(), at: Math.round(Date.now() / 1000 - uptime()) * 1000 }),
  isCurrentBoot,
};
