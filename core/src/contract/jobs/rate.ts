import { z } from 'zod';
import { LullError, messageOf } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { exactDuration, parseDuration } from '../format/duration.ts';
import { formatCount, plural } from '../format/numbers.ts';
import { textOf, type ValueType } from '../options/value-types.ts';

/** No span of `periodMs` holds more than `count` starts. */
export interface Rate {
  count: number;
  periodMs: number;
}

const MAX_LENGTH = 100;
const EXAMPLES = 'Write it like 2/s, 30/m, 100/1h or 1/5s.';

/** Reads `2/s`, `100/1h` or `30 per minute`. */
export function parseRate(text: string): Rate {
  if (text.length > MAX_LENGTH)
    throw new LullError('invalid', `The rate is longer than ${MAX_LENGTH} characters.`, EXAMPLES);
  const [, starts = '', period = ''] = /^(\d*\.?\d+)\s*(?:\/|\sper\s)\s*(.+)$/i.exec(text.trim()) ?? [];
  if (starts === '') throw new LullError('invalid', `"${text}" is not a rate.`, EXAMPLES);
  const count = Number(starts);
  if (count === 0)
    throw new LullError(
      'invalid',
      'A rate must allow at least one start.',
      'To start none, pause the queue.',
    );
  if (!Number.isInteger(count))
    throw new LullError('invalid', `"${starts}" is not a whole number of starts.`, 'Write 0.5/s as 1/2s.');
  if (count > LIMITS.rateStarts) {
    const message = `A rate can count at most ${formatCount(LIMITS.rateStarts)} starts.`;
    throw new LullError('invalid', message, 'Give fewer starts in a shorter time.');
  }
  const periodMs = parseDuration(/^[a-z]+$/i.test(period) ? `1${period}` : period);
  if (periodMs > 0) return { count, periodMs };
  throw new LullError('invalid', 'The time of a rate must be longer than zero.', EXAMPLES);
}

/** `parseRate` reads it back. */
export const formatRate = ({ count, periodMs }: Rate): string =>
  `${count}/${exactDuration(periodMs)
    .replaceAll(' ', '')
    .replace(/^1(?=[a-z]+$)/, '')}`;

const rateText = z.string().superRefine((text, context) => {
  try {
    parseRate(text);
  } catch (error) {
    context.addIssue(`must be a rate such as 2/s or 100/1h. ${messageOf(error).replace(/\.$/, '')}`);
  }
});

/** A rate is stored and shown as it was written. */
export const RATE: ValueType<string> = {
  ...textOf('line', rateText),
  shape: 'word',
  fileSchema: z
    .string()
    .meta({ examples: ['2/s', '100/1h'] })
    .nullable(),
  unsetBy: 'none-or-blank',
  parse(text) {
    parseRate(text);
    return text.trim();
  },
  describe(text) {
    const { count, periodMs } = parseRate(text);
    return `At most ${plural(count, 'start')} in any ${exactDuration(periodMs)}`;
  },
};

export const RATE_ON_REMOTE =
  'A remote queue cannot have a rate: each worker starts a job whenever it has a slot, long after it was sent.';
