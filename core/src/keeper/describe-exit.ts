import { describeSize, formatDuration } from '../contract/index.ts';
import type { SystemKill } from '../platform/base/run-container.ts';
import type { Leftovers } from '../platform/process-tree.ts';
import type { StoredEnding } from '../queue/outcome.ts';
import { installHint, PROGRAM_NOT_FOUND } from '../tasks/command/start-failure.ts';
import { describeLeftovers, describeTimeout, type Launch } from '../tasks/keeper-client/protocol.ts';

export type StopCause = 'request' | 'timeout' | 'shutdown' | 'memory';

interface ExitFacts {
  code: number | null;
  signal: string | null;
  stoppedBy: StopCause | null;
  /** The system ended one of its processes for memory, or refused it some. */
  ranOutOfMemory: boolean;
  systemKill?: SystemKill | null | undefined;
  /** What may remain of a command that Lull stopped. */
  leftovers: Leftovers | undefined;
}

function describeOutOfMemory(memoryBytes?: number): StoredEnding {
  const reason =
    memoryBytes === undefined
      ? 'The system ended it, because the machine ran out of memory'
      : `It needed more memory than its limit of ${describeSize(memoryBytes)}. Edit or copy it with a higher limit, or give it less to do at once`;
  return { type: 'retry', exitCode: null, reason, cause: { code: 'memory' } };
}

/** A clean-up that was cut short may have left a lock or half a file. */
export function describeKill({ killedAfterMs }: Partial<Leftovers> = {}): string | null {
  return killedAfterMs
    ? `It had not ended ${formatDuration(killedAfterMs)} after TERM, and was killed`
    : null;
}

/** The ending for an exit code that the job gives a meaning to. */
function describeListedCode(launch: Launch, exitCode: number): StoredEnding | null {
  const reason = `Exit code ${exitCode}`;
  if (launch.okExit?.includes(exitCode)) return { type: 'done', exitCode };
  if (launch.warnExit?.includes(exitCode)) return { type: 'done', success: 'warning', exitCode, reason };
  if (launch.skipExit?.includes(exitCode)) return { type: 'done', success: 'skipped', exitCode, reason };
  return launch.retryExit?.includes(exitCode) ? { type: 'retry', exitCode, reason } : null;
}

/** A command that Lull stopped has not finished its work, whatever its exit code. */
export function describeExit(
  launch: Launch,
  { code, signal, stoppedBy, ranOutOfMemory, systemKill, leftovers }: ExitFacts,
): StoredEnding {
  const unfinished = leftovers && describeLeftovers(leftovers);
  if (unfinished) return unfinished;
  if (stoppedBy === 'shutdown') return { type: 'lost', reason: 'A shutdown or logout ended it' };
  if (stoppedBy === 'request') return { type: 'interrupted', reason: 'Lull stopped it before it finished' };
  if (stoppedBy === 'timeout') return describeTimeout(launch.timeoutMs ?? 0);
  if (stoppedBy === 'memory' || ranOutOfMemory) return describeOutOfMemory(launch.memoryBytes);
  if (code === 0) return { type: 'done', exitCode: 0 };
  if (systemKill === 'out-of-memory') return describeOutOfMemory();
  if (systemKill === 'whole-run') {
    const reason = 'All of its processes were killed at once, as systemd-oomd does when memory runs short';
    return { type: 'retry', exitCode: null, reason, cause: { code: 'signal', detail: 'SIGKILL' } };
  }
  const listed = code === null ? null : describeListedCode(launch, code);
  if (listed) return listed;
  if (code === PROGRAM_NOT_FOUND && launch.isShell) {
    return {
      type: 'abandon',
      exitCode: code,
      cause: { code: 'no-program' },
      reason: `A program was not found (exit code 127). ${launch.needsBash ?? installHint(launch)}`,
    };
  }
  const reason = signal ? `Ended by ${signal}` : `Exit code ${code}`;
  const cause = signal ? ({ code: 'signal', detail: signal } as const) : undefined;
  return { type: 'retry', exitCode: code, reason, cause };
}

/** A job that names the exit codes to retry is tried again after no other failure. */
export function finalUnlessListed({ retryExit }: Launch, ending: StoredEnding): StoredEnding {
  const isFinal = ending.type === 'retry' && retryExit?.length && !retryExit.includes(ending.exitCode ?? 0);
  return isFinal ? { ...ending, type: 'abandon' } : ending;
}
