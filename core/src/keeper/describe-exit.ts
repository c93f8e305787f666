import { existsSync, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { codeOf, messageOf, tryOr } from '../contract/index.ts';
import type { FailureCause, StoredEnding } from '../queue/outcome.ts';
import { describeSurvivors, describeTimeout, type Launch } from '../tasks/keeper-client/protocol.ts';

export type StopCause = 'request' | 'timeout' | 'shutdown';

interface ExitFacts {
  code: number | null;
  signal: string | null;
  stoppedBy: StopCause | null;
  /** Processes that survived KILL. */
  survivors: number[];
}

const NOT_FOUND = 127;

/** A command that Lull stopped has not finished its work, whatever its exit code. */
export function describeExit(
  launch: Launch,
  { code, signal, stoppedBy, survivors }: ExitFacts,
): StoredEnding {
  if (survivors.length > 0) return describeSurvivors(survivors);
  if (stoppedBy === 'shutdown') return { type: 'lost', reason: 'A shutdown or logout ended it' };
  if (stoppedBy === 'request') return { type: 'interrupted', reason: 'Lull stopped it before it finished' };
  if (stoppedBy === 'timeout') return describeTimeout(launch.timeoutMs ?? 0);
  if (code === 0) return { type: 'done', exitCode: 0 };
  if (code === NOT_FOUND && launch.isShell) {
    return {
      type: 'abandon',
      exitCode: code,
      cause: { code: 'no-program' },
      reason: `A program was not found (exit code 127). ${installHint(launch)}`,
    };
  }
  const reason = signal ? `Ended by ${signal}` : `Exit code ${code}`;
  const cause = signal ? ({ code: 'signal', detail: signal } as const) : undefined;
  return { type: 'retry', exitCode: code, reason, cause };
}

function installHint({ env }: Launch): string {
  return `Install it, or give its full path. The PATH searched: ${env.PATH ?? ''}`;
}

const isFolder = (path: string): boolean => tryOr(() => statSync(path).isDirectory(), false);

/** The system reports ENOENT for a missing folder, program and interpreter alike. */
export function describeSpawnFailure(launch: Launch, error: unknown): StoredEnding {
  const { program, cwd, env } = launch;
  const abandon = (code: FailureCause['code'], reason: string): StoredEnding => ({
    type: 'abandon',
    reason,
    cause: { code },
  });
  if (!isFolder(cwd))
    return abandon('no-folder', `The folder ${cwd} does not exist. Create it and retry, or use another`);

  switch (codeOf(error)) {
    case 'ENOENT': {
      const isPath = /[\\/]/.test(program);
      const folders = isPath ? [''] : (env.PATH ?? '').split(delimiter);
      if (folders.some((folder) => existsSync(resolve(cwd, folder, program)))) {
        return abandon(
          'no-program',
          `The interpreter on the first line of "${program}" was not found. Check its path, and that the file has no Windows line ends`,
        );
      }
      if (isPath)
        return abandon('no-program', `The program ${resolve(cwd, program)} was not found. Check its path`);
      return abandon('no-program', `The program "${program}" was not found. ${installHint(launch)}`);
    }
    case 'EACCES':
      return abandon(
        'not-executable',
        `"${program}" may not be run. Make it executable with chmod +x, and check that you may enter ${cwd}`,
      );
    case 'E2BIG':
      return abandon(
        'not-started',
        'The command and its environment are longer than the system allows. Move it into a script',
      );
    default: {
      const cause = { code: 'not-started', detail: codeOf(error) } as const;
      return { type: 'retry', reason: `It could not be started: ${messageOf(error)}`, cause };
    }
  }
}
