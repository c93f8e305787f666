import { tryOr } from '../../contract/index.ts';
import type { ProcessStart, StartedProcess, Usage } from '../base/process-start.ts';
import type { ContainerRequest, Enforcement, RunContainer, RunContainers } from '../base/run-container.ts';
import { createProcess } from './create-process.ts';
import { JobObject } from './job-object.ts';
import { suspendAll } from './suspend.ts';

const UNENFORCED: Enforcement = { memory: false, cpu: false };

/** A backslash would name a namespace. */
const nameOf = (marker: string): string => `Lull ${marker.replaceAll('\\', '/')}`;

function applyLimits(
  job: JobObject,
  { memoryBytes, cpuPercent }: Pick<ContainerRequest, 'memoryBytes' | 'cpuPercent'>,
): Enforcement {
  return {
    memory: memoryBytes !== undefined && job.limitMemory(memoryBytes),
    cpu: cpuPercent !== undefined && job.limitCpu(cpuPercent),
  };
}

/**
 * A run in a job object. The keeper holds its only handle, so if the keeper is killed, Windows kills the run, paused or
 * not. That is why a run never starts without one.
 */
class JobContainer implements RunContainer {
  readonly #request: ContainerRequest;
  #job: JobObject | null = null;
  #enforcement = UNENFORCED;
  #hitMemoryLimit = false;

  constructor(request: ContainerRequest) {
    this.#request = request;
  }

  readonly start = async (start: ProcessStart): Promise<StartedProcess> => {
    const job = (this.#job = JobObject.create(nameOf(this.#request.marker)));
    this.#enforcement = applyLimits(job, this.#request);
    return createProcess(start, { job: job.handle, lowPriority: this.#request.lowPriority });
  };

  enforcement(): Enforcement {
    return this.#enforcement;
  }

  pause(): () => void {
    return suspendAll(() => this.#job?.listMembers() ?? []);
  }

  readUsage(): Usage {
    this.#hitMemoryLimit ||= this.#job?.hitMemoryLimit() ?? false;
    return this.#job?.readUsage() ?? {};
  }

  async hitMemoryLimit(): Promise<boolean> {
    return this.#job?.hitMemoryLimit() ?? this.#hitMemoryLimit;
  }

  release(): void {
    const job = this.#job;
    if (!job) return;
    this.#job = null;
    this.#hitMemoryLimit = job.hitMemoryLimit();
    job.spareMembers();
    job.close();
  }
}

function tryLimits(): Enforcement {
  const job = JobObject.create(null);
  try {
    return applyLimits(job, { memoryBytes: 2 ** 30, cpuPercent: 50 });
  } finally {
    job.close();
  }
}

export const containers: RunContainers = {
  create: (request) => new JobContainer(request),
  find(marker) {
    const job = JobObject.open(nameOf(marker));
    return (
      job && { listMembers: () => job.listMembers(), kill: () => job.kill(), release: () => job.close() }
    );
  },
  readEnforcement: () => tryOr(tryLimits, UNENFORCED),
};
