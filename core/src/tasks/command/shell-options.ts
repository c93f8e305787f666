import {
  isPlainShell,
  LullError,
  SHELL_OPTIONS,
  structureOfLine,
  takesShellOptions,
  tryOr,
  type JobSpec,
} from '../../contract/index.ts';
import type { Platform, Variables } from '../../platform/base/platform.ts';
import { platform } from '../../platform/current.ts';

export type ShellJob = Pick<JobSpec, 'command' | 'shell' | 'pipefail' | 'errexit'>;

/** The shell that runs the job's line with its options. It throws if there is none. */
export function chooseShell(
  job: ShellJob,
  { probePlainShell }: Pick<Platform, 'probePlainShell'> = platform,
): string | undefined {
  const { command, shell } = job;
  const option = SHELL_OPTIONS.find((each) => job[each]);
  if (!option || typeof command !== 'string') return shell;
  if (shell === undefined ? !probePlainShell : !takesShellOptions(shell)) {
    const hint = `Choose a shell such as bash, or turn ${option} off.`;
    throw new LullError(
      'invalid',
      `Lull cannot turn on ${option} for ${shell ?? "this system's shell"}.`,
      hint,
    );
  }
  const plain = job.pipefail && isPlainShell(shell) ? probePlainShell?.(shell) : undefined;
  if (!plain || plain.hasPipefail) return shell;
  if (plain.bash) return plain.bash;
  const message = `${shell ?? '/bin/sh'} has no pipefail, and bash was not found.`;
  throw new LullError('invalid', message, 'Install bash, or choose a shell that has the option.');
}

/** The shell that stands in for the job's own on this machine, if one does. */
export function fallbackShellOf(job: ShellJob): string | null {
  const chosen = tryOr(() => chooseShell(job), job.shell);
  return chosen === job.shell ? null : (chosen ?? null);
}

/** 141 is how a shell reports SIGPIPE. A trap, unlike `||`, leaves errexit in force inside the command. */
const FORGIVE_SIGPIPE = `trap '[ $? != 141 ] || exit 0' EXIT`;

/**
 * Makes each writer to a pipe succeed when SIGPIPE ends it, as in `yes | head`. Accepting 141 from the whole line
 * would hide an earlier part's failure, and would pass a line that `&&` or errexit had cut short.
 */
function forgiveSigpipe(line: string): string {
  const { writers, isUnderstood } = structureOfLine(line);
  if (!isUnderstood) return line;
  const insertions = writers.flatMap(({ start, end }) => {
    // Setting the trap resets the exit code that the command may read.
    const prefix = /\$\{?\?/.test(line.slice(start, end))
      ? `lull_code=$?; ${FORGIVE_SIGPIPE}; (exit $lull_code) && :`
      : FORGIVE_SIGPIPE;
    return [
      { at: start, text: ` ( ${prefix}; ( ` },
      { at: end, text: ' ); exit $? ) ' },
    ];
  });
  insertions.sort((a, b) => a.at - b.at);
  const pieces = insertions.map(
    ({ at, text }, index) => line.slice(insertions[index - 1]?.at ?? 0, at) + text,
  );
  return pieces.join('') + line.slice(insertions.at(-1)?.at ?? 0);
}

/** The program and arguments that run a shell line with the job's options. */
export function shellInvocation(line: string, job: ShellJob, env: Variables): string[] {
  const shell = chooseShell(job);
  const flags = [
    // Unlike sh, bash reads ~/.bashrc when it believes that sshd started it.
    ...(shell === job.shell ? [] : ['--norc']),
    ...SHELL_OPTIONS.flatMap((option) => (job[option] ? ['-o', option] : [])),
  ];
  return platform.shellCommand(job.pipefail ? forgiveSigpipe(line) : line, shell, env, flags);
}
