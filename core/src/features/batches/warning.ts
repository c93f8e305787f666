import { describeHalt } from '../../contract/index.ts';
import type { BatchWarning } from './events.ts';

/** `hasFailures` is false once a halted batch's failures have been retried. */
export function describeBatchWarning(warning: BatchWarning, hasFailures = true): string {
  if (warning.code === 'refused') return warning.message;
  if (warning.code === 'halted') return describeHalt(warning.halt, hasFailures);
  return `The batch seems to be processing its own output, such as ${warning.file}. Exclude such files, or resume it to continue anyway.`;
}

export const pauseWordOf = ({ code }: BatchWarning): 'halted' | 'paused' =>
  code === 'halted' ? code : 'paused';
