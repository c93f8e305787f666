import { MINUTE } from '../../../src/contract/index.ts';
import type { Random } from '../common/random.ts';

const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const DAY_MINUTES = 24 * 60;

/** A queue's hours as the user thinks of them: they open on one day or on each, and last some minutes. */
export interface Hours {
  day: number | null;
  from: number;
  minutes: number;
}

const formats = new Map<string, Intl.DateTimeFormat>();

function readWall(zone: string, at: number): { day: number; minute: number } {
  const options = {
    timeZone: zone,
    weekday: 'short',
    hour: 'numeric',
    minute: 'numeric',
    hourCycle: 'h23',
  } as const;
  const format = formats.get(zone) ?? new Intl.DateTimeFormat('en-US', options);
  formats.set(zone, format);
  const [day = '', hour, minute] = format.format(at).split(/\W+/);
  return { day: DAYS.indexOf(day), minute: Number(hour) * 60 + Number(minute) };
}

/** Hours that open or close within a few minutes of now. */
export function inventHours(random: Random, zone: string, now: number): Hours {
  const minutes = random.pick([1, 2, 5, 600]);
  const edge = now + random.between(-1, 2) * MINUTE;
  const { day, minute } = readWall(zone, random.chance(0.7) ? edge - minutes * MINUTE : edge);
  return { day: random.chance(0.5) ? day : null, from: minute, minutes };
}

export function textOfHours({ day, from, minutes }: Hours): string {
  const time = (minute: number): string => new Date(minute * MINUTE).toISOString().slice(11, 16);
  return `${day === null ? '' : `${DAYS[day]} `}${time(from)}-${time(from + minutes)}`;
}

export function isWithin({ day, from, minutes }: Hours, zone: string, at: number): boolean {
  const wall = readWall(zone, at);
  const openedOn = wall.minute >= from ? wall.day : (wall.day + 6) % 7;
  return (wall.minute - from + DAY_MINUTES) % DAY_MINUTES < minutes && (day ?? openedOn) === openedOn;
}
