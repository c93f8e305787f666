import type { Command } from 'commander';
import {
  AFTER_OPTION_LIST,
  AFTER_OPTIONS,
  isRefusal,
  LullError,
  type ChangesOf,
} from '../../contract/index.ts';
import { readOptionFlags, withOptionFlags, type Edit, type Flags } from './option-flags.ts';

/** `--after` is easily taken for a hook. */
export const HOOK_HINT =
  'To run a shell line after each run, use --finally. For only after a success, use --on-success.';

export function withAfterFlags<C extends Command>(command: C): C {
  return withOptionFlags(command, 'After other work:', AFTER_OPTION_LIST);
}

export function readAfterFlags(flags: Flags, edit?: Edit): ChangesOf<typeof AFTER_OPTIONS> {
  try {
    return readOptionFlags(AFTER_OPTIONS, flags, edit);
  } catch (error) {
    if (!(error instanceof LullError) || !isRefusal(error) || error.hint !== null) throw error;
    throw new LullError('invalid', error.message, HOOK_HINT);
  }
}
