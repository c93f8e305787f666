import type { StoredEnding } from '../../queue/outcome.ts';

// A keeper can outlive an update of Lull, so these messages and the run record may only ever be added to.

/** All that is needed to start a command. It holds secrets, so it travels by socket and is never stored. */
export interface Launch {
  program: string;
  args: string[];
  /** The program is a shell, whose exit code 127 means that it did not find a command. */
  isShell: boolean;
  cwd: string;
  env: Record<string, string>;
  /** The `NAME=value` in `env` by which the run's processes are known. */
  marker: string;
  secrets: string[];
  timeoutMs: number | null;
  /** A file to read as standard input. */
  inputFile?: string | undefined;
  /** A file whose size and time are noted once the command has ended. */
  stampFile?: string | undefined;
  lowPriority?: boolean;
  /** End the command once nobody is connected. */
  endsWithOwner?: boolean | undefined;
}

export interface Exit {
  ending: StoredEnding;
  endedAt: number;
}

export type ToKeeper =
  | { type: 'start'; runId: number; launch: Launch }
  | { type: 'watch'; runId: number }
  | { type: 'end' | 'pause' | 'continue'; runId: number };

export type FromKeeper =
  | { type: 'output' }
  | { type: 'exit'; runId: number; exit: Exit }
  /** It has not started the command, and never will. */
  | { type: 'refused'; runId: number; reason: string }
  /** It does not keep that run. The record says what became of it. */
  | { type: 'unknown'; runId: number };
