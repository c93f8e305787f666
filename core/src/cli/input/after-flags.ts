import type { Command } from 'commander';
import {
  AFTER_OPTION_LIST,
  AFTER_OPTIONS,
  flagName,
  formatCommand,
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

/** How to give several jobs to one flag, if the word that was left over is the second of them. */
export function explainAfterWords(argv: string[], leftOver: string | undefined): string | undefined {
  const flags = AFTER_OPTION_LIST.map(flagName);
  const words = argv.flatMap((word) => (word.startsWith('--') ? word.split(/=(.*)/s, 2) : word));
  const at = words.findIndex((word, index) => flags.includes(word) && words[index + 2] === leftOver);
  if (at < 0) return undefined;
  const [flag = '', ...rest] = words.slice(at);
  const end = rest.findIndex((word) => !/^([#\d,]+|batch:.+)$/.test(word));
  const targets = end < 0 ? rest : rest.slice(0, end);
  if (targets.length < 2) return undefined;
  return targets.some((target) => target.startsWith('batch:'))
    ? `Repeat the flag for each: ${formatCommand(targets.flatMap((target) => [flag, target]))}`
    : `Join the ids with commas: ${flag} ${targets.join(',').match(/\d+/g)?.join(',')}`;
}

export function readAfterFlags(flags: Flags, edit?: Edit): ChangesOf<typeof AFTER_OPTIONS> {
  try {
    return readOptionFlags(AFTER_OPTIONS, flags, edit);
  } catch (error) {
    if (!(error instanceof LullError) || !isRefusal(error) || error.hint !== null) throw error;
    throw new LullError('invalid', error.message, HOOK_HINT);
  }
}
