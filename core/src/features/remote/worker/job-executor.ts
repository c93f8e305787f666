import { existsSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import {
  describeError,
  hasBracket,
  type CommandPayload,
  type RequestPayload,
} from '../../../contract/index.ts';
import { unlessUnreadable } from '../../../platform/user-files/hung-mounts.ts';
import { BRIEFLY, statPath } from '../../../platform/user-files/user-files.ts';
import { withoutInode } from '../../../platform/file-stamp.ts';
import { decode } from '../../../queue/codec.ts';
import type { JobRun } from '../../../queue/handlers.ts';
import { snoozeIfHung } from '../../../queue/hung-start.ts';
import type { RunLink } from '../../../queue/live-run.ts';
import type { Ending, StoredEnding } from '../../../queue/outcome.ts';
import type { Task } from '../../../queue/task.ts';
import { readCarryFile } from '../../../tasks/command/carry-file.ts';
import { commandTask } from '../../../tasks/command/command-task.ts';
import type { TaskContext } from '../../../tasks/command/task-context.ts';
import { Commands } from '../../../tasks/commands.ts';
import { LoginEnvironment } from '../../../tasks/command/login-environment.ts';
import { requestTask, runRequest } from '../../../tasks/http/request-task.ts';
import type { RunFiles } from '../../../tasks/output/run-files.ts';
import { SWEEP_AGAIN_MS, sweepStaging } from '../../../tasks/staging/sweep-staging.ts';
import type { Message } from '../messages.ts';
import type { WorkerOptions } from './options.ts';
import { mapPath, mapPayload, type PathMap } from './path-map.ts';

type Job = Message<'job'>;

/** Runs a worker's jobs with the engine's own tasks. It numbers runs itself, because two catalogs may share a worker. */
export class JobExecutor {
  readonly files: RunFiles;
  readonly #map: PathMap;
  readonly #context: TaskContext;
  readonly #commands: Commands;
  readonly #jobs = new Map<number, Job>();
  #lastNumber = 0;
  #cancelSweep: (() => void) | undefined;
  #isClosed = false;

  constructor({ home, env, clock, map }: WorkerOptions, files: RunFiles) {
    this.files = files;
    this.#map = map;
    this.#context = {
      home,
      clock,
      files: this.files,
      login: new LoginEnvironment({ home, env, clock }),
      results: ({ runId }) => new Map(this.#jobs.get(runId)?.results),
      isIdleQueue: () => false,
      onOutput: () => {},
      leaving: new AbortController().signal,
      endsWithOwner: true,
      onLeftover: () => this.#sweepLater(),
    };
    this.#commands = new Commands(this.#context);
  }

  /** The promise `ending` never rejects. */
  start(
    job: Job,
    signal: AbortSignal,
    reportLive: RunLink['reportLive'],
  ): { number: number; ending: Promise<StoredEnding> } {
    const number = ++this.#lastNumber;
    this.#jobs.set(number, job);
    const link: RunLink = {
      neededPaths: job.neededPaths?.map((path) => mapPath(this.#map, path)) ?? [],
      reportLive,
    };
    const ending =
      job.kind === requestTask.kind
        ? this.#run(requestTask, job, number, signal, (run) =>
            this.#commands.hooks.bracket(run, link, (runCheck) => runRequest(run, this.#context, runCheck)),
          )
        : this.#run(commandTask, job, number, signal, (run) => this.#commands.run(run, link));
    return {
      number,
      ending: ending.catch(
        (error: unknown) =>
          snoozeIfHung(error, this.#context.clock.now()) ?? { type: 'retry', reason: describeError(error) },
      ),
    };
  }

  /** Runs what is left of the hooks of a run that an earlier worker lost. Its engine has given the job up by now. */
  async finishHooks(number: number, job: Job, found: StoredEnding): Promise<void> {
    const cleanUp = this.#commands.hooks.cleanUp<CommandPayload | RequestPayload, unknown>();
    const ending = cleanUp.resumeFrom({ runId: number, payload: job.payload }, found);
    if (!ending) return;
    const task = (job.kind === requestTask.kind ? requestTask : commandTask) as Task<
      CommandPayload | RequestPayload
    >;
    const link: RunLink = { neededPaths: [], reportLive: () => {} };
    await this.#run(task, job, number, new AbortController().signal, (run) => cleanUp.run(run, link, ending));
  }

  /** Removes the temporary folders that this worker or a dead one has left, and goes on while a drive is away. */
  async sweep(): Promise<void> {
    const isOpen = (root: string, number: number): boolean =>
      root === this.files.root ? this.#jobs.has(number) : existsSync(root);
    const swept = await sweepStaging(this.files, this.#context.clock.now(), isOpen).catch(() => null);
    if (swept?.left !== 0) this.#sweepLater();
  }

  #sweepLater(): void {
    this.#cancelSweep?.();
    if (!this.#isClosed)
      this.#cancelSweep = this.#context.clock.after(SWEEP_AGAIN_MS, () => void this.sweep());
  }

  /** Returns the content of a running command's carry file, as JSON. */
  readCarry(number: number): string | undefined {
    const { carry } = readCarryFile(this.files.carry(number));
    return carry ? JSON.stringify(carry) : undefined;
  }

  forget(number: number): void {
    this.#jobs.delete(number);
    for (const path of [this.files.job(number), this.files.head(number), this.files.tail(number)])
      rmSync(path, { recursive: true, force: true });
    this.#commands.forget(number);
    this.#commands.hooks.forget(number);
  }

  close(): void {
    this.#isClosed = true;
    this.#cancelSweep?.();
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
    if ('command' in payload && !(await unlessUnreadable(statPath(payload.cwd, BRIEFLY)))) {
      const fix = 'Mount it there, or give the worker a --map to where it is, and retry';
      return { type: 'abandon', reason: `Its worker has no folder ${payload.cwd}. ${fix}` };
    }
    // If this machine goes down, only the next worker here can run its `finally`.
    if (hasBracket(job.payload))
      await writeFile(this.files.job(number), JSON.stringify({ ...job, results: [] }), {
        mode: 0o600,
        flush: true,
      });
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
    const carry = ending.carry === undefined ? undefined : JSON.stringify(ending.carry);
    // The messages in Redis have no `cause`.
    return {
      ...ending,
      carry,
      stamp: ending.stamp && withoutInode(ending.stamp),
      resultStamp: ending.resultStamp && withoutInode(ending.resultStamp),
      cause: undefined,
      survivors: ending.survivors && [],
    };
  }
}
