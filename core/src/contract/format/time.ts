import { formatDuration, SECOND } from './duration.ts';
import { readWallClock, zoneNote, type WallClock } from './zone.ts';

// Each time is in the given zone, or else in the local one. A zone other than the local one is named after it, and a
// time in an hour that the clocks repeat has its offset.

type Zone = string | null | undefined;

/** `named: false` is for a time under a heading or a label that names its zone. */
interface Naming {
  named?: boolean;
}

const noteOf = (zone: Zone, { named = true }: Naming): string => (named ? zoneNote(zone) : '');

function isoParts({ date }: WallClock): [day: string, clock: string] {
  const [day = '', clock = ''] = date.toISOString().split('T');
  return [day, clock.slice(0, 8)];
}

/** `2027-03-01 18:00:00`. Without the zone's name, `parseTime` reads it back. */
export function formatTime(time: string, zone?: Zone, naming: Naming = {}): string {
  const wall = readWallClock(time, zone);
  return `${isoParts(wall).join(' ')}${wall.pass}${noteOf(zone, naming)}`;
}

/** `2027-03-01`. It never names the zone. */
export function formatDay(time: string | number, zone?: Zone): string {
  return isoParts(readWallClock(time, zone))[0];
}

function clockOf(wall: WallClock, withSeconds: boolean): string {
  const [, clock] = isoParts(wall);
  return `${withSeconds && !clock.endsWith(':00') ? clock : clock.slice(0, 5)}${wall.pass}`;
}

/** `18:00`. It never names the zone. */
export function formatClock(time: string | number, zone?: Zone): string {
  return clockOf(readWallClock(time, zone), false);
}

function dayParts({ date }: WallClock): Record<'weekday' | 'day' | 'month' | 'year', string> {
  const [weekday = '', day = '', month = '', year = ''] = date.toUTCString().split(/,? /);
  return { weekday, day: String(Number(day)), month, year };
}

function dayOf(wall: WallClock, now: number, zone: Zone): string {
  const { weekday, day, month, year } = dayParts(wall);
  return `${weekday} ${day} ${month}${year === dayParts(readWallClock(now, zone)).year ? '' : ` ${year}`}`;
}

/** `Mon 1 Mar, 18:00`, with the year unless it is the current one, and the seconds unless they are zero. */
export function formatMoment(time: string, now: number, zone?: Zone, naming: Naming = {}): string {
  const wall = readWallClock(time, zone);
  return `${dayOf(wall, now, zone)}, ${clockOf(wall, true)}${noteOf(zone, naming)}`;
}

/** `Mon 1 Mar, 18:00 to 21:00`, with the end's day only if it differs from the start's. */
export function formatPeriod(from: string, to: string, now: number, zone?: Zone): string {
  if (from === to) return formatMoment(from, now, zone);
  const [start, end] = [readWallClock(from, zone), readWallClock(to, zone)];
  const [startDay, endDay] = [dayOf(start, now, zone), dayOf(end, now, zone)];
  const brief = Date.parse(to) - Date.parse(from) < 60_000;
  const ending = `${endDay === startDay ? '' : `${endDay}, `}${clockOf(end, brief)}`;
  return `${startDay}, ${clockOf(start, brief)} to ${ending}${zoneNote(zone)}`;
}

/** For an axis: `18:00`, or `Mon 1` at midnight, or `1 Mar` on an axis of weeks. It has neither a zone nor an offset. */
export function formatTick(time: number, ofWeeks: boolean, zone?: Zone): string {
  const wall = { ...readWallClock(time, zone), pass: '' };
  const [clock, { weekday, day, month }] = [clockOf(wall, false), dayParts(wall)];
  if (clock !== '00:00') return clock;
  return ofWeeks ? `${day} ${month}` : `${weekday} ${day}`;
}

/** `5m ago`, `in 2h` or `now`. */
export function formatRelative(iso: string, now: number): string {
  const ahead = Math.trunc((Date.parse(iso) - now) / SECOND) * SECOND;
  if (ahead === 0) return 'now';
  return ahead > 0 ? `in ${formatDuration(ahead)}` : `${formatDuration(-ahead).split(' ')[0]} ago`;
}

export function toIso(ms: number): string;
export function toIso(ms: number | null): string | null;
export function toIso(ms: number | null): string | null {
  return ms === null ? null : new Date(ms).toISOString();
}
