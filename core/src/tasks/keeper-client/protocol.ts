import {
  formatDuration,
  type CommandPayload,
  type FinalResult,
  type HookName,
} from '../../contract/index.ts';
import { describeProcess } from '../../platform/process-probe.ts';
import type { Leftovers } from '../../platform/process-tree.ts';
import type { LiveRun } from '../../queue/live-run.ts';
import type { Ending, StoredEnding } from '../../queue/outcome.ts';
import type { FlushTargets } from '../flush/flush-targets.ts';
import type { RunKey } from '../output/run-files.ts';
import type { Staging } from './staging.ts';

// A keeper can outlive an update of Lull, so these messages and the run record may gain fields but never lose or change one.

/** The fields of a payload that `planLaunch` converts. Every other field reaches the keeper unchanged. */
type Converted =
  | 'command'
  | 'shell'
  | 'pipefail'
  | 'errexit'
  | 'stdin'
  | 'file'
  | 'line'
  | 'out'
  | 'replaces'
  | 'path'
  | 'env'
  | 'envFile'
  | 'timeoutMs'
  | 'before'
  | 'finally'
  | 'onSuccess'
  | 'onFailure'
  | 'hookTimeoutMs';

/** Everything needed to start a command. It holds secrets, so it is sent over the socket and never stored. */
export interface Launch extends Omit<CommandPayload, Converted> {
  program: string;
  args: string[];
  /** The program is a shell, whose exit code 127 means that it did not find a command. */
  isShell: boolean;
  /** Why the shell may give that code though no program is missing, as for `source` in dash. */
  needsBash?: string | undefined;
  env: Record<string, string>;
  /** The `NAME=value` in `env` that identifies the run's processes. */
  marker: string;
  secrets: string[];
  timeoutMs: number | null;
  /** A file to read as standard input. */
  inputFile?: string | undefined;
  /** A file whose size and time are recorded once the command has ended. */
  stampFile?: string | undefined;
  /** Its `LULL_PROGRESS`. */
  progressFile?: string;
  lowPriority?: boolean;
  umask?: number | undefined;
  /** What to add to the reason of the run's ending. The keeper does it, so that it outlasts the engine. */
  note?: string | null;
  flush?: FlushTargets;
  staging?: Staging | undefined;
  /** Its folder or program is on a mount that can hang, which the keeper must not touch. */
  startsIndirectly?: boolean;
  /** End the command once no engine is connected. */
  endsWithOwner?: boolean | undefined;
  before?: HookLaunch | undefined;
  finally?: HookLaunch | undefined;
  /** One for each `check:` in `expect`, whose paths are full ones here. */
  checks?: HookLaunch[];
  /** Set if it is a hook. One that is started by itself adds to the output of `outputOf`, and has its `outcome`. */
  hook?: { name: HookName; outputOf?: RunKey | undefined; outcome?: HookOutcome | undefined };
}

/** What a hook is told of the work that it follows. */
export interface HookOutcome {
  result: FinalResult;
  exitCode: number | null;
  tail: string;
}

export type HookLaunch = Launch & Required<Pick<Launch, 'hook'>>;

export interface Exit {
  ending: StoredEnding;
  endedAt: number;
  /** Its keeper has made the flush that a success needs. A keeper of an older Lull makes none. */
  flushed?: true;
}

export type ToKeeper =
  | { type: 'start'; runId: RunKey; launch: Launch }
  | { type: 'watch'; runId: RunKey }
  /** A pause that `lasts` is not ended when the last engine disconnects. A keeper of an older Lull ends it all the same. */
  | { type: 'end' | 'pause' | 'continue'; runId: RunKey; lasts?: true };

export type FromKeeper =
  | { type: 'output' }
  | { type: 'live'; runId: RunKey; live: LiveRun }
  | { type: 'exit'; runId: RunKey; exit: Exit }
  /** The keeper has not started the command, and never will. */
  | { type: 'refused'; runId: RunKey; reason: string }
  /** The keeper does not have that run. The run's record says how it ended. */
  | { type: 'unknown'; runId: RunKey };

export const STOPPED_BEFORE_START = {
  type: 'unstarted',
  reason: 'It was stopped before it started',
} as const;

/** The ending of a run that may still have processes, or null if it has none. Another attempt could run beside them. */
export function describeLeftovers({ survivors, unchecked }: Leftovers): StoredEnding | null {
  if (survivors.length === 0 && unchecked === null) return null;
  const reason =
    survivors.length > 0
      ? `Lull could not end process ${survivors.join(', ')}, so it will not start the job again. End it, then retry`
      : `Lull could not check that the whole command has ended: ${unchecked}. It will not start the job again. End what is left of it, then retry`;
  const processes = survivors.map((pid) => ({ pid, process: describeProcess(pid) }));
  return { type: 'abandon', reason, cause: { code: 'survivors' }, survivors: processes };
}

export function describeTimeout(timeoutMs: number): Ending {
  return {
    type: 'retry',
    reason: `Timed out after ${formatDuration(timeoutMs)}`,
    cause: { code: 'timeout' },
  };
}
