const formats = new Map<string, Intl.DateTimeFormat>();

type Parts = Partial<Record<Intl.DateTimeFormatPartTypes, string>>;

function partsOf(time: string | number, timeZone: string): Parts {
  // Creating a DateTimeFormat is far slower than using one.
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat('en-US', {
      timeZone,
      weekday: 'short',
      day: 'numeric',
      month: 'short',
      year: 'numeric',
      hour: '2-digit',
      minute: '2-digit',
      second: '2-digit',
      hourCycle: 'h23',
    });
  formats.set(timeZone, format);
  return Object.fromEntries(format.formatToParts(new Date(time)).map(({ type, value }) => [type, value]));
}

/** Uses the offset, because a cached format would keep the old zone after the system's zone changes. */
function localParts(time: string | number): Parts {
  const date = new Date(time);
  return partsOf(date.getTime() - date.getTimezoneOffset() * 60_000, 'UTC');
}

function dayOf({ weekday, day, month, year }: Parts, now: number): string {
  return `${weekday} ${day} ${month}${year === localParts(now).year ? '' : ` ${year}`}`;
}

function clockOf({ hour, minute, second }: Parts, withSeconds: boolean): string {
  return `${hour}:${minute}${withSeconds && second !== '00' ? `:${second}` : ''}`;
}

/** `Mon 1 Mar, 18:00`, with the year unless it is the current one, and the seconds unless they are zero. */
export function formatMoment(time: string, now: number, zone?: string): string {
  const parts = zone ? partsOf(time, zone) : localParts(time);
  return `${dayOf(parts, now)}, ${clockOf(parts, true)}`;
}

/** `Mon 1 Mar, 18:00 to 21:00`, with the end's day only if it differs from the start's. */
export function formatPeriod(from: string, to: string, now: number): string {
  if (from === to) return formatMoment(from, now);
  const [start, end] = [localParts(from), localParts(to)];
  const brief = Date.parse(to) - Date.parse(from) < 60_000;
  const endDay = dayOf(end, now) === dayOf(start, now) ? '' : `${dayOf(end, now)}, `;
  return `${dayOf(start, now)}, ${clockOf(start, brief)} to ${endDay}${clockOf(end, brief)}`;
}

/** For an axis: `18:00`, or `Mon 1` at midnight, or `1 Mar` on an axis of weeks. */
export function formatTick(time: number, ofWeeks: boolean): string {
  const parts = localParts(time);
  if (parts.hour !== '00' || parts.minute !== '00') return clockOf(parts, false);
  return ofWeeks ? `${parts.day} ${parts.month}` : `${parts.weekday} ${parts.day}`;
}
