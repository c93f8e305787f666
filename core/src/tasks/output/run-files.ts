import { basename, join } from 'node:path';

/** A run's id, or the name of a hook that a keeper runs by itself, such as `17-finally-1`. */
export type RunKey = number | string;

/** Where a catalog's runs keep their files. */
export class RunFiles {
  readonly root: string;
  /** Records, carry files and sockets: what exists only while something runs. */
  readonly live: string;
  readonly output: string;
  /** The notes of temporary folders. They are outside `root`, which a restore or a worker may remove before them. */
  readonly staging: string;

  constructor(root: string) {
    this.root = root;
    this.live = join(root, 'live');
    this.output = join(root, 'output');
    this.staging = join(root, '..', '..', 'staging');
  }

  record(runId: RunKey): string {
    return join(this.live, `${runId}.run`);
  }

  carry(runId: RunKey): string {
    return join(this.live, `${runId}.carry`);
  }

  progress(runId: number): string {
    return join(this.live, `${runId}.progress`);
  }

  input(runId: number): string {
    return join(this.live, `${runId}.input`);
  }

  /** A step's `LULL_OUTPUT`. */
  result(runId: number): string {
    return join(this.live, `${runId}.result`);
  }

  /** A step's `LULL_STEPS`. */
  steps(runId: number): string {
    return join(this.live, `${runId}.steps`);
  }

  /** On a worker, a job that has hooks. */
  job(runId: number): string {
    return join(this.live, `${runId}.job`);
  }

  /** A hook's `LULL_TAIL`. */
  lastLines(runId: RunKey): string {
    return join(this.live, `${runId}.lines`);
  }

  stagingNote(runId: RunKey): string {
    return join(this.staging, `${basename(this.root)}.${runId}.json`);
  }

  socket(keeperName: string): string {
    return join(this.live, `${keeperName}.sock`);
  }

  head(runId: RunKey): string {
    return join(this.output, `${runId}.log`);
  }

  /** A folder of pieces, each named for the offset of its first byte. */
  tail(runId: RunKey): string {
    return join(this.output, `${runId}.tail`);
  }
}
