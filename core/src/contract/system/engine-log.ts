import { z } from 'zod';
import { plural } from '../format/numbers.ts';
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
});
export type LogEntry = z.infer<typeof logEntry>;

export function describeRepeats({ count, first, last }: NonNullable<LogEntry['repeats']>): string {
  return count === 1
    ? `at ${formatTime(last)}`
    : `the last of ${plural(count, 'similar event')} from ${formatTime(first)} to ${formatTime(last)}`;
}

export const engineLogMethods = {
  /** Newest first. `level` is the least serious level to include. */
  'log.list': {
    input: z.strictObject({ level: logLevel.default('info'), since: time.optional(), ...paging }),
    output: page(logEntry),
    reads: ['log'],
  },
} satisfies MethodTable;
