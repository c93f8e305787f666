import { z } from 'zod';
import { formatCount } from '../format/numbers.ts';
import { formatTime } from '../format/time.ts';
import { page, paging, type MethodTable } from '../protocol/method.ts';
import { id, time } from '../protocol/schemas.ts';

/** From the least to the most serious. */
export const logLevel = z.enum(['info', 'warning', 'error']);
export type LogLevel = z.infer<typeof logLevel>;

/** An entry of the engine's log. It never contains a payload, a command, a variable, output or an address. */
export const logEntry = z.object({
  /** Counts up through the log. */
  id,
  time,
  level: logLevel,
  /** A stable code, such as `engine.started`. */
  event: z.string(),
  message: z.string(),
  /** The process that wrote the entry. */
  pid: id,
  fields: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  /** The frames of an unexpected error. */
  stack: z.array(z.string()).optional(),
  /** Set when the entry stands for several similar events. The message and fields are those of the last. */
  repeats: z.object({ count: id, first: time, last: time }).optional(),
  /** Set when similar events after this one are only counted. */
  lastInFull: z.literal(true).optional(),
});
export type LogEntry = z.infer<typeof logEntry>;

/** The message, with what is known of its repeats. A count comes first, so that it is not read as a new failure. */
export function describeLogEntry({ message, repeats, lastInFull }: LogEntry, withTimes = true): string {
  if (!repeats) return lastInFull ? `${message} Further ones are only counted.` : message;
  const { count, first, last } = repeats;
  const when = count === 1 ? ` at ${formatTime(last)}` : ` from ${formatTime(first)} to ${formatTime(last)}`;
  return `Counted ${formatCount(count)} more${withTimes ? when : ''}. The last: ${message}`;
}

export const engineLogMethods = {
  /** Newest first. `level` is the least serious level to include. */
  'log.list': {
    input: z.strictObject({ level: logLevel.default('info'), since: time.optional(), ...paging }),
    output: page(logEntry),
    reads: ['log'],
  },
} satisfies MethodTable;
