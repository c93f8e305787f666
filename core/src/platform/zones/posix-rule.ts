/** The offset from UTC, in seconds, at an instant in epoch seconds. */
export type OffsetAt = (second: number) => number;

const NAME = '(?:[A-Za-z]+|<[^>]+>)';
const TIME = String.raw`([+-]?\d+(?::\d+){0,2})`;
const CHANGE = String.raw`,M(\d+)\.(\d)\.(\d)(?:/${TIME})?`;
const RULE = new RegExp(`^${NAME}${TIME}(?:${NAME}${TIME}?${CHANGE}${CHANGE})?$`);

function toSeconds(time: string): number {
  const [hours = 0, minutes = 0, seconds = 0] = time.split(':').map((part) => Math.abs(Number(part)));
  return (time.startsWith('-') ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
}

/** The local time of a change in a year, as if local time were UTC. Week 5 is a month's last. */
function changeIn(year: number, [month, week, weekday, time = '2']: (string | undefined)[]): number {
  const dayOf = (day: number): Date => new Date(Date.UTC(year, Number(month) - 1, day));
  const day = 1 + ((Number(weekday) - dayOf(1).getUTCDay() + 7) % 7) + 7 * (Number(week) - 1);
  const isPastMonth = dayOf(day).getUTCMonth() !== Number(month) - 1;
  return dayOf(isPastMonth ? day - 7 : day).getTime() / 1000 + toSeconds(time);
}

/** Reads a rule such as `CET-1CEST,M3.5.0,M10.5.0/3`. Null if it counts days of the year, which no present zone does. */
export function parsePosixRule(text: string): OffsetAt | null {
  const [, behind, summerBehind, ...changes] = RULE.exec(text) ?? [];
  if (behind === undefined) return null;
  const standard = 0 - toSeconds(behind);
  if (changes[0] === undefined) return () => standard;
  const summer = summerBehind === undefined ? standard + 3600 : 0 - toSeconds(summerBehind);
  return (second) => {
    const year = new Date((second + standard) * 1000).getUTCFullYear();
    const start = changeIn(year, changes.slice(0, 4)) - standard;
    const end = changeIn(year, changes.slice(4)) - summer;
    const isSummer = start < end ? second >= start && second < end : second >= start || second < end;
    return isSummer ? summer : standard;
  };
}
