import { createReadStream, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import {
  BATCH_SETTINGS,
  FILE_FILTERS,
  formatCommand,
  LIST_SETTINGS,
  listOptions,
  LullError,
  STORED_LINES,
  tryOr,
  type BatchSpec,
  type ListLine,
} from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { typeIfLocal } from '../../platform/user-files/user-files.ts';
import { readLines } from '../../readers/list-lines.ts';
import { expandHome } from '../../readers/paths.ts';
import { printNote } from '../output/printing.ts';
import type { JobFlags } from './job-options.ts';
import { commandWords, toJobSpec } from './job-spec.ts';
import { readOptionFlags, withOptionFlags } from './option-flags.ts';

export type BatchFlags = JobFlags & { name?: string; from?: string; dropOthers?: boolean };

export function withBatchSettings<C extends Command>(command: C): C {
  const others = listOptions(BATCH_SETTINGS).filter(
    ({ field }) => !(field in FILE_FILTERS || field in LIST_SETTINGS),
  );
  const { zero, ...ofLists } = LIST_SETTINGS;
  withOptionFlags(command, 'Batch options:', others);
  withOptionFlags(command, 'Age and size:', listOptions(FILE_FILTERS));
  return withOptionFlags(command, 'A list in place of a folder:', listOptions(ofLists))
    .option(`-0, ${zero.flag}`, zero.help)
    .addOption(
      new Option('--null', 'as xargs and GNU parallel spell --zero').implies({ zero: true }).hideHelp(),
    )
    .option('--drop-others', 'with a pipe, take the lines that it lacks out of the batch, as a file does');
}

const fromHere = (path: string): string => (path.startsWith('~') ? path : resolve(path));

/** The engine cannot open a pipe such as `<(find .)`, nor what only this process has, such as /dev/stdin. */
function isPipe(from: string): boolean {
  if (from === STORED_LINES || platform.ownDescriptorAt?.(from)) return true;
  const stats = tryOr(() => statSync(from), null);
  return stats !== null && !stats.isFile() && !stats.isDirectory();
}

/** The lines that this process must read and send. Undefined for a folder, and for a file, which the engine reads. */
export function openPipe({ from, zero }: BatchFlags): AsyncGenerator<ListLine[]> | undefined {
  if (from === undefined || !isPipe(from)) return undefined;
  const isStdin = from === STORED_LINES || platform.ownDescriptorAt?.(from) === 'stdin';
  if (isStdin && process.stdin.isTTY) printNote('Type or paste the list, and end it with Ctrl-D.');
  return readLines('The list', isStdin ? process.stdin : createReadStream(from), zero === true);
}

/** Names --from to someone who gives a list where the folder belongs. */
function refuseListAsFolder(folder: string, words: string[]): void {
  if (tryOr(() => typeIfLocal(resolve(folder)), null) === 'file')
    throw new LullError(
      'invalid',
      `${resolve(folder)} is a file, not a folder.`,
      `For a job on each of its lines: ${formatCommand(['lull', 'each', '--from', folder])} -- COMMAND`,
    );
  // With a folder, ::: may be meant for the command.
  if (words.some((word) => /^::::?\+?$/.test(word)) && !tryOr(() => statSync(expandHome(folder)), null))
    throw new LullError(
      'invalid',
      'Lull takes no list after ::: or ::::.',
      "Give a file with --from FILE, or pipe the words in: printf '%s\\n' a b | lull each --from - -- echo {}",
    );
}

/** The batch that `lull each` describes. Each call gives all of its settings, so `none` is the same as leaving one out. */
export async function toBatchSpec(argv: string[], operands: string[], flags: BatchFlags): Promise<BatchSpec> {
  const given = Object.entries(readOptionFlags(BATCH_SETTINGS, flags)).filter(([, value]) => value !== null);
  const settings: Partial<BatchSpec> = Object.fromEntries(given);
  const from = flags.from && (isPipe(flags.from) ? STORED_LINES : fromHere(flags.from));
  const [folder = '', ...rest] = from === undefined ? operands : ['.', ...operands];
  if (from === undefined) refuseListAsFolder(folder, rest);
  if (from === undefined && flags.http !== undefined)
    throw new LullError('invalid', 'Only a list can send a request for each item.', 'Give one with --from.');
  if (from === undefined && flags.dropOthers)
    throw new LullError(
      'invalid',
      '--drop-others is for the lines of a list.',
      'To leave files out, use --exclude.',
    );
  const example = from === undefined ? 'lull each Photos --glob "*.jpg"' : 'lull each --from list.txt';
  // A batch is known by its real folder, so its command must not follow a link to another.
  const job = await toJobSpec(
    { cwd: process.cwd(), ...flags, from, name: undefined },
    commandWords(argv, rest, example),
  );
  if (from !== undefined) return { name: flags.name, folder: process.cwd(), ...settings, from, job };

  // Tab completion gives a path from the current folder, but a pattern is relative to the batch's folder.
  const prefix = `${folder.replace(/\/+$/, '')}/`;
  const [globs, excludes] = [settings.globs, settings.excludes].map((patterns) =>
    patterns?.map((pattern) => (pattern.startsWith(prefix) ? `./${pattern.slice(prefix.length)}` : pattern)),
  );
  return { name: flags.name, folder: fromHere(folder), ...settings, globs, excludes, job };
}
