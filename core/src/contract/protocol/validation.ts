import { z } from 'zod';
import { LullError, messageOf } from '../base/errors.ts';
import { listFirst } from '../format/numbers.ts';

/** A validation error on one line, such as `attempts must be at least 1`. */
export function describeInvalid(error: unknown): string {
  if (!(error instanceof z.core.$ZodError)) return messageOf(error);
  const issues = error.issues.map(({ path, message }) => {
    const field = path.findLast((part) => typeof part === 'string');
    if (!field) return message;
    return /^[a-z]/.test(message) ? `${field} ${message}` : `${field}: ${message}`;
  });
  return listFirst(issues, 3).join('; ');
}

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw new LullError('invalid', `That cannot be used: ${describeInvalid(result.error)}.`);
}

export function requireInteger(name: string, value: number, least = Number.MIN_SAFE_INTEGER): number {
  if (Number.isSafeInteger(value) && value >= least) return value;
  const bound = least === Number.MIN_SAFE_INTEGER ? '' : ` of at least ${least}`;
  throw new LullError('invalid', `${name} is ${value}.`, `Give a whole number${bound}.`);
}
