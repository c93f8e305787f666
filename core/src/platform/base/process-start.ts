import type { Readable } from 'node:stream';

export interface ProcessStart {
  program: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  isShell: boolean;
  umask?: number | undefined;
  /** Its standard input. Without one it reads nothing. */
  inputFd?: number | undefined;
  /** Its standard output and standard error. Without one they are the `streams` of the started process. */
  outputFd?: number | undefined;
  /** This process may exit while it still runs. */
  unref?: boolean;
}

/** What processes have used. A figure that the system cannot tell is left out. */
export interface Usage {
  cpuMs?: number | undefined;
  peakBytes?: number | undefined;
}

export interface ProcessExit {
  code: number | null;
  signal: string | null;
  /** Its own, with that of the children that it waited for. */
  usage?: Usage;
}

export interface StartedProcess {
  pid: number;
  streams: Readable[];
  exit: Promise<ProcessExit>;
}

/** Starts a process in a session of its own. It rejects with the system's error, which has a `code` such as ENOENT. */
export type StartProcess = (start: ProcessStart) => Promise<StartedProcess>;
