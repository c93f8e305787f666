import { DAY, MINUTE, SECOND } from './duration.ts';

// Throughout, no zone means the local one. A wall time is what a clock in the zone shows, counted as if it were UTC.

const formats = new Map<string, { format: Intl.DateTimeFormat; name: string }>();

/** Creating a DateTimeFormat is far slower than using one. */
function formatFor(timeZone: string): { format: Intl.DateTimeFormat; name: string } {
  let known = formats.get(timeZone);
  if (!known) {
    const format = new Intl.DateTimeFormat('en-US', {
      timeZone,
      timeZoneName: 'longOffset',
      hour: 'numeric',
    });
    known = { format, name: format.resolvedOptions().timeZone };
    formats.set(timeZone, known);
  }
  return known;
}

/** False also for a zone that is newer than this runtime, which an engine elsewhere may know. */
export function isZone(name: string): boolean {
  try {
    return Boolean(formatFor(name));
  } catch {
    return false;
  }
}

const localOffsetAt = (instant: number): number => 0 - new Date(instant).getTimezoneOffset() * MINUTE;

let local: { offsets: string; name: string } | undefined;

/** The zone of this process or browser, or `Etc/Unknown` if that has no name. */
export function localZone(): string {
  // The name is slow to look up, so it is kept until the zone is seen to have changed.
  const offsets = [0, Date.UTC(2027, 0), Date.UTC(2027, 6)].map(localOffsetAt).join();
  if (local?.offsets !== offsets) {
    const name: string | undefined = new Intl.DateTimeFormat().resolvedOptions().timeZone;
    local = { offsets, name: name && isZone(name) ? name : 'Etc/Unknown' };
  }
  return local.name;
}

/** A zone can have several names, such as Asia/Kolkata and Asia/Calcutta. */
function isSameZone(one: string, other: string): boolean {
  return one === other || (isZone(one) && isZone(other) && formatFor(one).name === formatFor(other).name);
}

/** How far a zone's clocks are ahead of UTC, in milliseconds, by the rules built into the runtime. */
export function offsetAt(instant: number, zone?: string | null): number {
  if (!zone) return localOffsetAt(instant);
  const [, sign = '+', hours = 0, minutes = 0, seconds = 0] =
    /GMT(?:([+\-−])(\d+):(\d+)(?::(\d+))?)?/.exec(formatFor(zone).format.format(instant)) ?? [];
  return (sign === '+' ? SECOND : -SECOND) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

/** The instants with this wall time, earliest first: two in a repeated hour, and none in a skipped one. */
function instantsAt(wallTime: number, zone?: string | null): number[] {
  const offsets = new Set([offsetAt(wallTime - DAY, zone), offsetAt(wallTime + DAY, zone)]);
  return [...offsets]
    .map((offset) => wallTime - offset)
    .filter((instant) => instant + offsetAt(instant, zone) === wallTime);
}

/** As `Date` decides: a repeated time means its first pass, and a skipped one moves on with the clocks. */
export function instantAt(wallTime: number, zone?: string | null): number {
  return instantsAt(wallTime, zone)[0] ?? wallTime - offsetAt(wallTime - DAY, zone);
}

/** `+05:30`. */
export function formatOffset(offsetMs: number): string {
  return `${offsetMs < 0 ? '-' : '+'}${new Date(Math.abs(offsetMs)).toISOString().slice(11, 16)}`;
}

export interface WallClock {
  /** To be read with the UTC methods. */
  date: Date;
  /** Such as ` UTC-04:00` in an hour that the clocks repeat, and otherwise empty. */
  pass: string;
}

/** What a clock in the zone shows. For a zone that this runtime lacks it is UTC, and says so. */
export function readWallClock(time: string | number, zone?: string | null): WallClock {
  const instant = new Date(time).getTime();
  if (zone && !isZone(zone)) return { date: new Date(instant), pass: ' UTC' };
  const offset = offsetAt(instant, zone);
  const isRepeated = instantsAt(instant + offset, zone).length > 1;
  return { date: new Date(instant + offset), pass: isRepeated ? ` UTC${formatOffset(offset)}` : '' };
}

/** ` (Asia/Tokyo)`, to follow a time or a timing. Empty for the reader's own zone. */
export function zoneNote(zone: string | null | undefined, readerZone = localZone()): string {
  return !zone || isSameZone(zone, readerZone) ? '' : ` (${zone})`;
}
