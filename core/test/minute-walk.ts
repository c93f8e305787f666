const MINUTE = 60_000;

/** A cron expression together with what it means, written out as a function. */
export interface Timing {
  cron: string;
  matches: (wall: Date) => boolean;
}

const hm = (wall: Date): string => wall.toISOString().slice(11, 16);

export const TIMINGS: Timing[] = [
  { cron: '* * * * *', matches: () => true },
  { cron: '*/20 * * * *', matches: (wall) => wall.getUTCMinutes() % 20 === 0 },
  { cron: '15 */2 * * *', matches: (wall) => wall.getUTCMinutes() === 15 && wall.getUTCHours() % 2 === 0 },
  { cron: '*/30 1,2 * * *', matches: (wall) => /^0[12]:[03]0/.test(hm(wall)) },
  { cron: '30 0-23 * * *', matches: (wall) => wall.getUTCMinutes() === 30 },
  { cron: '0,20,40 0-3,23 * * *', matches: (wall) => /^(0[0-3]|23):[024]0/.test(hm(wall)) },
  { cron: '30 2 * * *', matches: (wall) => hm(wall) === '02:30' },
  { cron: '0 0 * * sat-sun', matches: (wall) => hm(wall) === '00:00' && wall.getUTCDay() % 6 === 0 },
  {
    cron: '45 1 */2 * 0',
    matches: (wall) => hm(wall) === '01:45' && wall.getUTCDate() % 2 === 1 && wall.getUTCDay() === 0,
  },
  {
    cron: '0 3 1-15 * sun',
    matches: (wall) => hm(wall) === '03:00' && (wall.getUTCDate() <= 15 || wall.getUTCDay() === 0),
  },
];

/** Zones, each with an instant at which its clocks change. */
export const CHANGES: [zone: string, instant: string][] = [
  ['UTC', '2027-03-01T00:00Z'],
  ['Asia/Kathmandu', '2027-12-31T18:15Z'],
  ['America/New_York', '2027-03-14T07:00Z'],
  ['America/New_York', '2027-11-07T06:00Z'],
  ['Europe/Berlin', '2027-03-28T01:00Z'],
  ['Europe/London', '2027-10-31T01:00Z'],
  ['Australia/Lord_Howe', '2027-04-03T15:00Z'],
  ['Australia/Lord_Howe', '2027-10-02T15:30Z'],
  ['America/Santiago', '2027-09-05T04:00Z'],
  ['Asia/Beirut', '2027-10-30T21:00Z'],
  ['Europe/Chisinau', '2019-10-27T00:00Z'],
  ['Antarctica/Troll', '2027-10-31T01:00Z'],
  ['Pacific/Apia', '2011-12-30T10:00Z'],
];

const walls = new Map<string, number>();
const formats = new Map<string, Intl.DateTimeFormat>();

export function wallAt(zone: string, instant: number): number {
  const format =
    formats.get(zone) ??
    new Intl.DateTimeFormat('sv-SE', { timeZone: zone, dateStyle: 'short', timeStyle: 'short' });
  formats.set(zone, format);
  const wall = walls.get(zone + instant) ?? Date.parse(`${format.format(instant).replace(' ', 'T')}Z`);
  walls.set(zone + instant, wall);
  return wall;
}

/** The occurrences after `after` and up to `until`, found as cron finds them: by looking at the clock each minute. */
export function walkMinutes(
  { cron, matches }: Timing,
  zone: string,
  after: number,
  until: number,
  stepMs = MINUTE,
): number[] {
  const followsClock = cron
    .split(' ')
    .slice(0, 2)
    .some((field) => field.startsWith('*'));
  const start = Math.floor((after - 180 * MINUTE) / stepMs) * stepMs;
  const found: number[] = [];
  let reached = wallAt(zone, start);
  for (let instant = start + stepMs; instant <= until; instant += stepMs) {
    const wall = wallAt(zone, instant);
    let due = followsClock && matches(new Date(wall));
    for (; !followsClock && reached < wall; reached += stepMs) due ||= matches(new Date(reached + stepMs));
    if (due && instant > after) found.push(instant);
  }
  return found;
}
