import { z } from 'zod';
import { LullError } from '../base/errors.ts';
import { formatCount, plural } from '../format/numbers.ts';
import type { ValueType } from '../options/value-types.ts';
import { count } from '../protocol/schemas.ts';

const PERCENTAGE = /^(100|[1-9]\d?(\.\d{1,3})?|0\.\d{0,2}[1-9])%$/;
const EXPECTED = 'must be a number of failures, such as 5, or a percentage up to 100%, such as 10%';

/** A number of failures, or a percentage such as `10%`. */
export const haltAfter = z.union(
  [z.int().min(1, EXPECTED), z.string().regex(PERCENTAGE, EXPECTED)],
  EXPECTED,
);
export type HaltAfter = z.infer<typeof haltAfter>;

export const HALT_AFTER: ValueType<HaltAfter> = {
  shape: 'word',
  schema: haltAfter,
  fileSchema: haltAfter,
  unsetBy: 'none',
  parse(text) {
    const plain = text.trim().replace(/\s+%$/, '%');
    const read = haltAfter.safeParse(/^\d+$/.test(plain) ? Number(plain) : plain);
    if (read.success) return read.data;
    const hint = 'Give a number, such as 5, or a percentage up to 100%, such as 10%.';
    throw new LullError('invalid', `"${text}" is not a number of failures.`, hint);
  },
  format: (limit) => [String(limit)],
  describe: (limit) => (typeof limit === 'number' ? plural(limit, 'failure') : `${limit} failures`),
  toFile: (limit) => limit,
};

/** The jobs that had failed and that had ended when a batch halted, and the setting that they reached. */
export const batchHalt = z.object({ failed: count, ended: count, haltAfter });
export type BatchHalt = z.infer<typeof batchHalt>;

/** A percentage of fewer jobs than this would halt a large batch on its first few. */
export const HALT_SAMPLE = 100;

/** `left` is how many more jobs the batch will run, or Infinity while that is not known. */
export function isHaltDue({ failed, ended, haltAfter: limit }: BatchHalt, left: number): boolean {
  if (typeof limit === 'number') return failed >= limit;
  const jobs = Math.max(ended, Math.min(ended + left, HALT_SAMPLE));
  return failed >= 2 && failed * 100_000 >= Math.round(Number.parseFloat(limit) * 1000) * jobs;
}

/** Gives no count of failures: the jobs that were running may have failed since, and a retry takes failures away. */
export function describeHalt({ haltAfter: limit }: BatchHalt, hasFailures: boolean): string {
  const reached = typeof limit === 'number' ? formatCount(limit) : limit;
  const advice = hasFailures
    ? 'Fix the cause, then retry the failures and resume it.'
    : 'No failure is left to retry. Resume it to go on.';
  return `Its failures reached the limit of ${reached}. ${advice}`;
}
