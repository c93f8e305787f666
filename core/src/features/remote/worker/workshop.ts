import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeError } from '../../../contract/index.ts';
import { processProbe } from '../../../platform/process-probe.ts';
import { decode } from '../../../queue/codec.ts';
import type { JobRun } from '../../../queue/handlers.ts';
import type { Ending, StoredEnding } from '../../../queue/outcome.ts';
import type { Task } from '../../../queue/task.ts';
import { readCarryFile } from '../../../tasks/command/carry-file.ts';
import { commandTask } from '../../../tasks/command/command-task.ts';
import { Commands, type TaskContext } from '../../../tasks/command/commands.ts';
import { LoginEnvironment } from '../../../tasks/command/login-environment.ts';
import { requestTask, runRequest } from '../../../tasks/http/request-task.ts';
import { inspectRun } from '../../../tasks/keeper-client/inspect-run.ts';
import { RunFiles } from '../../../tasks/output/run-files.ts';
import type { Clock } from '../../../timers/clock.ts';
import type { Message } from '../messages.ts';
import { mapPayload, type PathMap } from './path-map.ts';

type Job = Message<'job'>;

export interface WorkshopParts {
  home: string;
  /** Where the workshops of this machine have their folders. */
  folder: string;
  id: string;
  env: NodeJS.ProcessEnv;
  clock: Clock;
  map: PathMap;
}

/** Ends what is left of the commands of workers that were killed together with their keepers, and removes their files. */
export async function clearDeadWorkshops(folder: string, clock: Clock): Promise<void> {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const files = new RunFiles(join(folder, name));
    try {
      const liveness = processProbe.check(readFileSync(join(files.root, 'process'), 'utf8'));
      if (liveness === 'alive' || liveness === 'unknown') continue;
      const records = readdirSync(files.live).filter((file) => file.endsWith('.run'));
      const found = await Promise.all(
        records.map((file) => inspectRun(files, clock, parseInt(file), liveness === 'rebooted')),
      );
      if (found.every(({ type }) => type === 'over')) rmSync(files.root, { recursive: true, force: true });
    } catch {
      // Another worker is setting it up, or clearing it.
    }
  }
}

/** Runs jobs on a worker with the engine's own tasks. Runs are numbered afresh, since two catalogs may share a worker. */
export class Workshop {
  readonly files: RunFiles;
  readonly #map: PathMap;
  readonly #around: TaskContext;
  readonly #commands: Commands;
  readonly #jobs = new Map<number, Job>();
  #lastNumber = 0;

  constructor({ home, folder, id, env, clock, map }: WorkshopParts) {
    this.files = new RunFiles(join(folder, id));
    mkdirSync(this.files.live, { recursive: true });
    writeFileSync(join(this.files.root, 'process'), processProbe.self());
    this.#map = map;
    this.#around = {
      home,
      clock,
      files: this.files,
      login: new LoginEnvironment(env, clock),
      results: ({ runId }) => new Map(this.#jobs.get(runId)?.results),
      isIdleQueue: () => false,
      onOutput: () => {},
      endsWithOwner: true,
    };
    this.#commands = new Commands(this.#around);
  }

  /** The ending never rejects. */
  start(job: Job, signal: AbortSignal): { number: number; ending: Promise<StoredEnding> } {
    const number = ++this.#lastNumber;
    this.#jobs.set(number, job);
    const ending =
      job.kind === requestTask.kind
        ? this.#run(requestTask, job, number, signal, (run) => runRequest(run, this.#around))
        : this.#run(commandTask, job, number, signal, (run) => this.#commands.run(run));
    return {
      number,
      ending: ending.catch((error: unknown) => ({ type: 'retry', reason: describeError(error) })),
    };
  }

  /** What a running command has in its carry file, as JSON. */
  readCarry(number: number): string | undefined {
    const { carry } = readCarryFile(this.files.carry(number));
    return carry ? JSON.stringify(carry) : undefined;
  }

  forget(number: number): void {
    this.#jobs.delete(number);
    this.#commands.forget(number);
    for (const path of [this.files.head(number), this.files.tail(number)])
      rmSync(path, { recursive: true, force: true });
  }

  close(): void {
    this.#commands.close();
    rmSync(this.files.root, { recursive: true, force: true });
  }

  async #run<Payload extends Parameters<typeof mapPayload>[1], Carry>(
    task: Task<Payload, Carry>,
    job: Job,
    number: number,
    signal: AbortSignal,
    work: (run: JobRun<Payload, Carry>) => Promise<Ending<Carry> | 'left'>,
  ): Promise<StoredEnding> {
    const decoded = decode(task, job);
    if ('unreadable' in decoded) return { type: 'abandon', reason: decoded.unreadable };
    const payload = mapPayload(this.#map, decoded.payload);
    if ('command' in payload && !existsSync(payload.cwd)) {
      const fix = 'Mount it there, or give the worker a --map to where it is, and retry';
      return { type: 'abandon', reason: `Its worker has no folder ${payload.cwd}. ${fix}` };
    }
    const ending = await work({
      ...job,
      runId: number,
      queue: '',
      payload,
      carry: decoded.carry,
      signal,
      // Lull's own tasks use none of these three.
      steps: {},
      saveCarry: () => {},
      progress: () => {},
    });
    if (ending === 'left') return { type: 'lost', reason: 'Its worker closed while it ran' };
    return { ...ending, carry: ending.carry === undefined ? undefined : JSON.stringify(ending.carry) };
  }
}
