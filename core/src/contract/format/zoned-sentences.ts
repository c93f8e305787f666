import { formatTime, toIso } from './time.ts';
import { localZone, zoneNote } from './zone.ts';

// The engine words some sentences itself, and does not know where they will be read. So it names the zone of each
// time in them, and a client leaves out the name of its own. A no-break space tells that name from a user's text.

const MARK = /(?<=\d)\u00a0\(([\w/+:-]+)\)/g;

/** The fields of the API that hold such sentences. */
const SENTENCE_FIELDS = new Set(
  'waitingFor pausedFor expectedWait detail summary note message hint problem text body from to'.split(' '),
);

/** To follow a time in a sentence of the engine's. */
export const zoneMark = (zone = localZone()): string => `\u00a0(${zone})`;

/** `2027-03-01 18:00:00 (Europe/Paris)`, for a sentence of the engine's. */
export function formatZonedTime(at: number, zone?: string): string {
  return `${formatTime(toIso(at), zone, { named: false })}${zoneMark(zone)}`;
}

function dropOwnZone(sentence: string): string {
  return sentence.includes('\u00a0') ? sentence.replace(MARK, (_, zone: string) => zoneNote(zone)) : sentence;
}

/** A reply as its reader should see it. What has no such sentence is not copied. */
export function dropOwnZones<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  let copy: Record<string, unknown> | undefined;
  for (const [key, given] of Object.entries(value) as [string, unknown][]) {
    const isSentence = typeof given === 'string' && SENTENCE_FIELDS.has(key);
    const read = isSentence ? dropOwnZone(given) : dropOwnZones(given);
    if (Object.is(read, given)) continue;
    copy ??= (Array.isArray(value) ? [...value] : { ...value }) as Record<string, unknown>;
    copy[key] = read;
  }
  return (copy ?? value) as Value;
}
