import { win32 } from 'node:path';
import { LullError } from '../../contract/index.ts';
import type { Platform, Spawn, Variables } from '../base/platform.ts';
import { readVariable } from './command-line.ts';

const FLAGS = ['/d', '/s', '/c'];
/** cmd.exe takes no longer line, before or after it has expanded the variables. */
const MAX_LINE_LENGTH = 8191;
const NEEDS_ESCAPES = /"|\\$/;

/** cmd.exe strips the outer quotes, and takes the rest of the line as typed. */
export function cmdCommand(line: string, env: Variables, switches: string[] = []): [string, ...string[]] {
  return [readVariable(env, 'ComSpec') ?? 'cmd.exe', ...switches, ...FLAGS, `"${line}"`];
}

export function isForCmd(args: string[]): boolean {
  return FLAGS.every((flag, index) => args.at(index - FLAGS.length - 1) === flag);
}

/** cmd.exe expands a variable before it parses the line, so outside quotes a space or & in the value would be syntax. */
export const referToVariable: NonNullable<Platform['referToVariable']> = (name, value, place) => {
  if (/[\r\n]/.test(value)) {
    const hint = 'Give the command as a program and its arguments.';
    throw new LullError('invalid', 'cmd.exe cannot take a word that has a line break.', hint);
  }
  const escaped = NEEDS_ESCAPES.test(value) ? (place === 'quoted' ? '_CMD_INNER' : '_CMD') : '';
  // An empty variable counts as not set, and its reference would stay text.
  const reference = value === '' ? '' : `%${name}${escaped}%`;
  return place === 'bare' ? `"${reference}"` : reference;
};

/** A quote in the value would end the quotes around it, and a last backslash would escape the closing one. */
export function variablesForShell(name: string, value: string): Variables {
  if (!NEEDS_ESCAPES.test(value)) return {};
  return {
    [`${name}_CMD`]: escapeForBatch(value),
    [`${name}_CMD_INNER`]: escapeForBatch(`${value} `).slice(0, -1),
  };
}

export function isBatchFile(file: string): boolean {
  return /\.(cmd|bat)$/i.test(file);
}

/** A quote is doubled, so that cmd.exe stays inside quotes. Backslashes are doubled for a program that gets `%*`. */
function escapeForBatch(word: string): string {
  return word.replace(/(?<!\\)(\\*)("|$)/g, '$1$1$2$2');
}

/**
 * Only cmd.exe runs a batch file, and it parses the arguments as part of a line. So each is quoted, and one with a %
 * is passed in a variable, whose value cmd.exe does not expand again.
 */
export function viaCmd({ program, args, cwd, env }: Spawn): Spawn {
  if (args.some((word) => /[\r\n]/.test(word)))
    throw Object.assign(new Error('A .cmd or .bat file cannot take an argument with a line break'), {
      code: 'EINVAL',
    });
  const texts = [program, ...args].map(escapeForBatch);
  if (texts.join('" "').length > MAX_LINE_LENGTH) throw Object.assign(new Error('E2BIG'), { code: 'E2BIG' });
  const variables: Variables = {};
  const words = texts.map((text, index) => {
    // A script that tests `if %1==build` needs a plain word as it is.
    if (/^[\w.:/\\@+-]*[\w.:/@+-]$/.test(text)) return text;
    if (!text.includes('%')) return `"${text}"`;
    variables[`LULL_ARG_${index}`] = text;
    return `"%LULL_ARG_${index}%"`;
  });
  const [cmd, ...cmdArgs] = cmdCommand(words.join(' '), env, ['/v:off']);
  return { program: cmd, args: cmdArgs, cwd, env: { ...env, ...variables } };
}

/**
 * cmd.exe cannot start in a UNC folder, and would run the line in C:\Windows. So an outer one gives the folder a drive
 * letter with `pushd`. It expands !NAME! only after it has parsed its line, so the inner one gets its own untouched.
 */
export function enterShare(spawn: Spawn): Spawn {
  const { program, args, cwd, env } = spawn;
  if (!/^[\\/]{2}/.test(cwd) || !isForCmd(args)) return spawn;
  const line = 'pushd "!LULL_CMD_FOLDER!" && ("!LULL_CMD!" !LULL_CMD_ARGS! & popd & exit !errorlevel!)';
  const [cmd, ...cmdArgs] = cmdCommand(line, env, ['/e:on', '/v:on']);
  return {
    program: cmd,
    args: cmdArgs,
    cwd: win32.parse(readVariable(env, 'SystemRoot') ?? 'C:\\').root,
    env: { ...env, LULL_CMD_FOLDER: cwd, LULL_CMD: program, LULL_CMD_ARGS: args.join(' ') },
  };
}
