import { createReadStream, existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { LullError, type JobSpec } from '../contract/index.ts';
import { isExecutableFile } from '../platform/programs.ts';
import { readText } from '../readers/text-file.ts';
import type { JobFlags } from './job-options.ts';
import { note } from './printing.ts';

export async function readWorkflowSource(file: string): Promise<{ text: string; fileName?: string }> {
  if (file === '-') return { text: await readText('Standard input', () => process.stdin) };
  return { text: await readText(`The workflow ${file}`, () => createReadStream(file)), fileName: file };
}

function toVariable(text: string): [string, string] {
  const [name = '', ...rest] = text.split('=');
  const value = rest.length > 0 ? rest.join('=') : process.env[name];
  if (value !== undefined) return [name, value];
  throw new LullError(
    'invalid',
    `--env ${name} names a variable that is not set here.`,
    `Export it, or write --env ${name}=VALUE.`,
  );
}

function toHeader(text: string): [string, string] {
  const colon = text.indexOf(':');
  if (colon > 0) return [text.slice(0, colon).trim(), text.slice(colon + 1).trim()];
  throw new LullError(
    'invalid',
    'A --header has no name and colon.',
    "Write it like --header 'Accept: application/json'.",
  );
}

/** Several words are a program and its arguments. One word is a shell line, unless it names an executable file. */
function toCommand(words: string[], cwd: string): string | string[] {
  if (words.some((each) => each.includes('\uFFFD'))) {
    throw new LullError(
      'invalid',
      'The command holds bytes that are not UTF-8, which Lull cannot store.',
      'Match such a file name with a pattern in a shell line.',
    );
  }
  const [word] = words;
  if (word === undefined || words.length > 1) return words;
  // A plain name such as `make` means what it does in a shell, even beside a file of that name.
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
    `Put -- before the command, as in: ${example} -- echo hello`,
  );
}

function resolveHere(path: string | undefined): string | undefined {
  if (path === undefined || /^~(\/|$)/.test(path)) return path;
  if (!existsSync(path)) note(`${resolve(path)} does not exist. The job fails unless it is there by then.`);
  return resolve(path);
}

/** What the job runs: what was given, or else what it ran before. */
async function toAction(flags: JobFlags, words: string[], cwd: string, earlier: JobSpec): Promise<JobSpec> {
  const { http, method, header, body, shell, stdin } = flags;
  const hint = 'Give a command after --, as in "-- echo hello", or else --http URL.';
  const actions = [words[0], http, flags.batch, flags.workflow].filter(
    (action) => action !== undefined,
  ).length;
  if (actions > 1)
    throw new LullError(
      'invalid',
      'A job does one thing.',
      'Give only one of a command, --http, --batch and --workflow.',
    );
  if (flags.workflow !== undefined)
    return { workflow: await readWorkflowSource(flags.workflow), path: process.env.PATH };
  if (flags.batch !== undefined) return { batch: flags.batch };
  if (actions === 0 && (earlier.batch ?? earlier.workflow) !== undefined)
    return { batch: earlier.batch, workflow: earlier.workflow, path: earlier.path };

  const url = words.length > 0 ? undefined : (http ?? earlier.http?.url);
  if (url !== undefined) {
    if ((shell ?? stdin) !== undefined) {
      throw new LullError(
        'invalid',
        '--shell and --stdin belong to a command.',
        'To send data with a request, use --body.',
      );
    }
    return { http: { ...earlier.http, ...given({ method, headers: header?.map(toHeader), body }), url } };
  }
  if ((method ?? header ?? body) !== undefined) {
    throw new LullError(
      'invalid',
      '--method, --header and --body belong to a request.',
      'Add --http URL, or leave them out.',
    );
  }
  const extras = { shell: shell ?? earlier.shell, stdin: stdin ?? earlier.stdin };
  if (words.length > 0) return { command: toCommand(words, cwd), path: process.env.PATH, ...extras };
  if (earlier.command === undefined) throw new LullError('invalid', 'There is nothing to run.', hint);
  return { command: earlier.command, path: earlier.path, ...extras };
}

function given<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Partial<Fields>;
}

/** Lays the flags over an `earlier` job, if there is one. */
export async function toJobSpec(flags: JobFlags, words: string[], earlier: JobSpec = {}): Promise<JobSpec> {
  const {
    command: _command,
    http: _http,
    batch: _batch,
    workflow: _workflow,
    path: _path,
    shell: _shell,
    stdin: _stdin,
    ...kept
  } = earlier;
  const { name, queue, priority, attempts, onCrash: crashRule, backoff, timeout } = flags;
  const cwd = resolveHere(flags.cwd) ?? earlier.cwd ?? process.cwd();
  const env = flags.env && { ...earlier.env, ...Object.fromEntries(flags.env.map(toVariable)) };
  return {
    ...kept,
    ...(await toAction(flags, words, cwd, earlier)),
    ...given({ name, queue, priority, attempts, onCrash: crashRule, backoffMs: backoff, timeoutMs: timeout }),
    ...given({
      cwd,
      env,
      needs: flags.needs?.filter((need) => need !== 'none'),
      envFile: resolveHere(flags.envFile),
    }),
  };
}
