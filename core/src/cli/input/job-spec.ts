import { basename, resolve } from 'node:path';
import {
  ACTION_WORDS,
  actionOf,
  flagName,
  isPath,
  JOB_OPTION_LIST,
  JOB_OPTIONS,
  LullError,
  optionValuesOf,
  patchSpec,
  soleActionOf,
  STORED_LINES,
  type Action,
  type JobSpec,
  type SpecPatch,
} from '../../contract/index.ts';
import { hasOwnInput } from '../../platform/terminal.ts';
import { isExecutableFile } from '../../platform/user-files/programs.ts';
import { printWarnings } from '../output/printing.ts';
import { explainAfterWords } from './after-flags.ts';
import { NONE, readFileOperand } from './arguments.ts';
import { currentFolder, resolveFromHere } from './current-folder.ts';
import type { JobFlags } from './job-options.ts';
import { readOptionFlags } from './option-flags.ts';

export async function readWorkflowSource(file: string): Promise<{ text: string; fileName?: string }> {
  const text = await readFileOperand('The workflow', file);
  return file === '-' ? { text } : { text, fileName: file };
}

/** `--env NAME` takes its value from this process. */
function withValue(variable: string, isEdit: boolean): string {
  if (variable.includes('=')) return variable;
  if (process.env[variable] !== undefined) return `${variable}=${process.env[variable]}`;
  if (isEdit && variable === NONE) return NONE;
  throw new LullError(
    'invalid',
    `--env ${variable} names a variable that is not set here.`,
    `Export it, or write --env ${variable}=VALUE.`,
  );
}

/** Several words are a program and its arguments. One word is a shell line, unless it names an executable file. */
function toCommand(words: string[], cwd: string): string | string[] {
  if (words.some((each) => each.includes('\uFFFD'))) {
    throw new LullError(
      'invalid',
      'The command contains bytes that are not UTF-8, which Lull cannot store.',
      'Match such a file name with a pattern in a shell line.',
    );
  }
  const [word] = words;
  if (word === undefined || words.length > 1) return words;
  // A plain name such as `make` is looked up on the PATH, as in a shell, even beside a file of that name.
  if (/^[\w-]+$/.test(word) || !isExecutableFile(resolve(cwd, word))) return word;
  return [basename(word) === word ? `./${word}` : word];
}

/** The words after `--`. Without it, a flag meant for the command could be taken as one of Lull's. */
export function commandWords(argv: string[], operands: string[], example: string): string[] {
  const words = argv.includes('--') ? argv.slice(argv.indexOf('--') + 1) : [];
  if (operands.length <= words.length) return operands;
  throw new LullError(
    'invalid',
    `"${operands[0]}" is not an option.`,
    explainAfterWords(argv, operands[0]) ??
      `${words.length > 0 ? 'If it is part of a value, put that value in quotes. ' : ''}Put -- before the command, as in: ${example} -- echo hello`,
  );
}

const resolveHere = (path: string): string => (/^~(\/|$)/.test(path) ? path : resolveFromHere(path));

/** The action that the command line gives, if it gives one. */
async function readAction(
  { http, batch, workflow }: JobFlags,
  words: string[],
  cwd: string,
): Promise<SpecPatch> {
  if ([words[0], http, batch, workflow].filter((action) => action !== undefined).length > 1) {
    const hint = 'Give only one of a command, --http, --batch and --workflow.';
    throw new LullError('invalid', 'A job does one thing.', hint);
  }
  const path = process.env.PATH;
  if (workflow !== undefined) return { workflow: await readWorkflowSource(workflow), path };
  if (http !== undefined) return { http: { url: http } };
  return words.length > 0 ? { command: toCommand(words, cwd), path } : { batch };
}

/** A command's flag with a request, or the reverse, is likely a mistake. With any other action it only gets a warning. */
function checkMisplacedFlags(options: SpecPatch, action: Action | undefined): void {
  if (!action) {
    const hint = 'Give a command after --, as in "-- echo hello", or else --http URL.';
    throw new LullError('invalid', 'There is nothing to run.', hint);
  }
  for (const option of JOB_OPTION_LIST.filter(({ field }) => (options[field] ?? null) !== null)) {
    const [flag, owner] = [flagName(option), soleActionOf(option)];
    // The engine refuses it, and gives the reason.
    if (option.actions[action] === 'refuses') continue;
    if (action === 'http' && owner === 'command')
      throw new LullError(
        'invalid',
        `${flag} belongs to a command.`,
        'To send data with a request, use --body.',
      );
    if (action === 'command' && owner === 'http')
      throw new LullError('invalid', `${flag} belongs to a request.`, 'Add --http URL, or leave it out.');
    // The engine warns of the options that reach it, and these are dropped from the spec.
    if (owner && option.actions[action] === 'ignores')
      printWarnings([`${flag} has no effect on ${ACTION_WORDS[action]}.`]);
  }
}

/** The spec that the flags and the command's words give. In an edit, they are applied to the stored spec. */
export async function toJobSpec(
  flags: JobFlags,
  words: string[],
  edit?: { stored: JobSpec; unset: string[] },
): Promise<JobSpec> {
  const stored = edit?.stored ?? {};
  const action = words.length > 0 ? 'command' : (actionOf(flags) ?? actionOf(stored));
  // A batch or a workflow ignores headers, even malformed ones.
  const ignoresHeaders = action === 'batch' || action === 'workflow';
  if (ignoresHeaders && flags.header) printWarnings([`--header has no effect on ${ACTION_WORDS[action]}.`]);
  const header = ignoresHeaders ? undefined : flags.header;
  const env = flags.env?.map((variable) => withValue(variable, edit !== undefined));
  const options = readOptionFlags(
    JOB_OPTIONS,
    { ...flags, env, header },
    edit && { unset: edit.unset, earlier: optionValuesOf(stored) },
  );
  for (const { field, type } of JOB_OPTION_LIST) {
    const value = options[field];
    if (isPath(type) && typeof value === 'string') Object.assign(options, { [field]: resolveHere(value) });
  }
  const given = options.cwd ?? stored.cwd;
  const newAction = await readAction(flags, words, given ?? process.cwd());
  const cwd =
    given ?? currentFolder(newAction.workflow?.text, ...(options.needs ?? []), ...(options.while ?? []));
  checkMisplacedFlags(options, action);
  if (words.length > 0 && options.stdin === undefined && flags.from !== STORED_LINES && hasOwnInput())
    printWarnings([
      'The input that is piped to lull does not reach the job. Pass it with --stdin "$(cat)", or put the pipe inside the command.',
    ]);
  // Only a new action runs here by default. Otherwise any edit would undo an earlier `--unset cwd`.
  return patchSpec(stored, { ...(actionOf(newAction) && { cwd }), ...options, ...newAction });
}
