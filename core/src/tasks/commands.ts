import { randomUUID } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, isAbsolute } from 'node:path';
import { explainStorageError } from '../catalog/storage-errors.ts';
import {
  argumentsOf,
  describeError,
  describeProfileProblem,
  type CommandPayload,
  type HookName,
} from '../contract/index.ts';
import type { Variables } from '../platform/base/platform.ts';
import { platform } from '../platform/current.ts';
import { HungMountError } from '../platform/user-files/hung-mounts.ts';
import { checkStart } from '../platform/user-files/program-start.ts';
import { BRIEFLY, monitorMount, pingMount } from '../platform/user-files/user-files.ts';
import type { JobRun, KeptRunControl, RunInspection } from '../queue/handlers.ts';
import type { RunLink } from '../queue/live-run.ts';
import type { Ending, StoredEnding } from '../queue/outcome.ts';
import { readEnvFile } from '../readers/env-file.ts';
import { flushTargetsOf } from './flush/flush-targets.ts';
import { planHookLaunch } from './hooks/hook-launch.ts';
import { HookLines } from './hooks/hook-lines.ts';
import { RunHooks } from './hooks/run-hooks.ts';
import { inspectRun } from './keeper-client/inspect-run.ts';
import { Keepers, type AwaitedRun } from './keeper-client/keepers.ts';
import { STOPPED_BEFORE_START, type HookLaunch, type Launch } from './keeper-client/protocol.ts';
import { planStaging } from './staging/plan-staging.ts';
import { findResultPath } from './staging/result-path.ts';
import type { Staging } from './keeper-client/staging.ts';
import { withResultFile } from './output/step-result.ts';
import { StepsFiles } from './output/steps-files.ts';
import { withStoredTail } from './output/tail.ts';
import { withNote } from './output/with-note.ts';
import { readCarryFile, writeCarryFile, type CommandCarry } from './command/carry-file.ts';
import { withDenialNote } from './command/denied-access.ts';
import { planLaunch } from './command/launch.ts';
import type { TaskContext } from './command/task-context.ts';
import { fileVariablesOf, jobVariables } from './command/run-variables.ts';
import { resolveExpectations } from './command/resolve-expectations.ts';
import { describeUnstartable } from './command/start-failure.ts';

type CommandRun = JobRun<CommandPayload, CommandCarry>;

/** Runs command jobs through the keeper, and finds them again after a crash. */
export class Commands implements KeptRunControl<CommandPayload, CommandCarry> {
  readonly lines: HookLines;
  readonly hooks: RunHooks;
  readonly #context: TaskContext;
  readonly #keepers: Keepers;
  readonly #stepsFiles: StepsFiles;
  readonly #fenced = new Set<number>();

  constructor(context: TaskContext) {
    this.#context = context;
    this.#keepers = new Keepers(context);
    this.lines = new HookLines(context, this.#keepers);
    this.hooks = new RunHooks(context, this.lines);
    this.#stepsFiles = new StepsFiles(context.files, context.clock);
  }

  async run(run: CommandRun, link: RunLink): Promise<Ending<CommandCarry> | 'left'> {
    const reading = await this.#context.login.forRun(run);
    if (!reading) return STOPPED_BEFORE_START;
    const { variables: login, umask, profile } = reading;
    const note = describeProfileProblem(profile);
    const ending = await this.#start(run, link, login, { umask, note });
    return ending === 'left'
      ? ending
      : this.hooks.finish(run, link, withNote(withDenialNote(ending, this.#context.files, run), note));
  }

  async #start(
    run: CommandRun,
    link: RunLink,
    login: Variables,
    fromProfile: Pick<Launch, 'umask' | 'note'>,
  ): Promise<Ending<CommandCarry> | 'left'> {
    const { home, files } = this.#context;
    const inputFile = run.payload.stdin === undefined ? undefined : files.input(run.runId);
    let fromFile: Variables;
    try {
      fromFile = await readEnvFile(run.payload.envFile, BRIEFLY);
    } catch (error) {
      if (error instanceof HungMountError) throw error;
      return { type: 'abandon', reason: describeError(error), cause: { code: 'env-file' }, activeMs: 0 };
    }
    let staging: Staging | undefined;
    try {
      if (run.payload.out !== undefined) staging = await planStaging(run.payload, fromProfile.umask);
    } catch (error) {
      if (error instanceof HungMountError) throw error;
      return { type: 'abandon', reason: describeError(error), cause: { code: 'result' }, activeMs: 0 };
    }
    try {
      writeCarryFile(files.carry(run.runId), run.carry);
      if (run.workflowId !== null) {
        const results = this.#context.results({ runId: run.runId, workflowId: run.workflowId });
        this.#stepsFiles.write(run.runId, results);
        writeFileSync(files.result(run.runId), '', { mode: 0o600 });
      }
      if (inputFile) writeFileSync(inputFile, run.payload.stdin ?? '', { mode: 0o600 });
    } catch (error) {
      return this.#keepers.retryLater(describeError(explainStorageError(error, home)));
    }

    const own = {
      ...jobVariables(home, run),
      ...fileVariablesOf(files, run),
      ...(staging && { LULL_OUT: staging.file, LULL_OUT_FINAL: staging.path }),
      LULL_RUN: randomUUID(),
    };
    const sources = { login, fromFile, own };
    const launch = {
      ...planLaunch(run.payload, sources),
      ...fromProfile,
      inputFile,
      staging,
      progressFile: files.progress(run.runId),
      endsWithOwner: this.#context.endsWithOwner,
      lowPriority: this.#context.isIdleQueue(run.queue),
    };
    const planHook = async (name: HookName, line: string): Promise<HookLaunch> => {
      const hook = planHookLaunch(name, line, run.payload, sources);
      const startsIndirectly = (await checkStart(hook)) === 'indirect';
      return {
        ...hook,
        umask: launch.umask,
        startsIndirectly,
        lowPriority: name !== 'finally' && launch.lowPriority,
      };
    };
    const { before, finally: cleanUp, expect } = run.payload;
    const hooks = {
      before: before === undefined ? undefined : await planHook('before', before),
      finally: cleanUp === undefined ? undefined : await planHook('finally', cleanUp),
      ...(expect && {
        checks: await Promise.all(argumentsOf(expect, 'check').map((line) => planHook('check', line))),
      }),
    };
    const start = await checkStart(launch);
    const isMissing = start === 'ENOENT' || start === 'EACCES';
    // `before` may be what makes or mounts the program.
    if (isMissing && !hooks.before)
      return {
        ...(await describeUnstartable(launch, start)),
        activeMs: 0,
      };
    if (launch.stampFile) await pingMount(launch.stampFile, BRIEFLY);
    const awaited = this.#toAwaitedRun(run, link);
    const exit = this.#keepers.run(awaited, {
      ...launch,
      ...hooks,
      startsIndirectly: start === 'indirect' || isMissing,
    });
    const paths = [launch.cwd, ...(launch.env.PATH?.split(delimiter) ?? []), launch.stampFile ?? ''];
    return this.#withCarry(run, await monitorMount(paths.filter(isAbsolute), exit));
  }

  async resume(run: CommandRun, link: RunLink): Promise<Ending<CommandCarry> | 'left'> {
    const ending = this.#withCarry(run, await this.#keepers.resume(this.#toAwaitedRun(run, link)));
    return ending === 'left'
      ? ending
      : this.hooks.finish(run, link, withDenialNote(ending, this.#context.files, run));
  }

  async inspect(runId: number, rebooted: boolean): Promise<RunInspection> {
    const { files, clock } = this.#context;
    const survival = await inspectRun(files, clock, runId, rebooted);
    // A flush can hang, so it is left to `resume`, where it holds up no recovery.
    if (survival.type !== 'over') return { type: 'running' };
    if (survival.ending.type === 'unstarted') {
      this.#fenced.add(runId);
      return survival;
    }
    // After a power cut an empty file may only mean that it was never flushed.
    const { carry } = readCarryFile(files.carry(runId));
    const ending = withResultFile(withStoredTail(survival.ending, files, runId), files.result(runId));
    return { ...survival, ending: carry ? { ...ending, carry: JSON.stringify(carry) } : ending };
  }

  canPause(): boolean {
    return Boolean(platform.pauseGroup ?? platform.containers);
  }

  setPaused(runId: number, paused: boolean, lasts?: boolean): boolean {
    if (!this.canPause()) return false;
    this.#keepers.setPaused(runId, paused, lasts);
    return true;
  }

  forget(runId: number): void {
    this.#keepers.setPaused(runId, false);
    this.#stepsFiles.release(runId);
    const { files } = this.#context;
    // A fenced record must stay until a keeper that was asked to start the run has read it.
    const paths = [
      files.carry(runId),
      files.input(runId),
      files.lastLines(runId),
      files.progress(runId),
      files.result(runId),
      files.steps(runId),
      ...(this.#fenced.delete(runId) ? [] : [files.record(runId)]),
    ];
    try {
      for (const path of paths.filter((each) => existsSync(each)))
        rmSync(path, { force: true, recursive: true });
    } catch {
      // `sweepLeftovers` removes them later.
    }
  }

  close(): void {
    this.#keepers.close();
    this.#stepsFiles.close();
  }

  #toAwaitedRun(run: CommandRun, link: RunLink): AwaitedRun {
    const result = findResultPath(run.payload);
    return {
      runId: run.runId,
      signal: run.signal,
      flush: flushTargetsOf(run, link.neededPaths, this.#context.files, [
        ...argumentsOf(resolveExpectations(run.payload, result), 'fresh'),
        ...(result ? [dirname(result)] : []),
      ]),
      onLive: (live) => link.reportLive(live),
    };
  }

  #withCarry(run: CommandRun, exit: StoredEnding | 'left'): Ending<CommandCarry> | 'left' {
    if (exit === 'left') return exit;
    const told = withStoredTail(exit, this.#context.files, run.runId);
    const ending =
      run.workflowId === null ? told : withResultFile(told, this.#context.files.result(run.runId));
    const { carry, warning } = readCarryFile(this.#context.files.carry(run.runId));
    if (warning) return { ...ending, reason: [ending.reason, warning].filter(Boolean).join('. ') };
    return carry === undefined || carry === (run.carry ?? '') ? ending : { ...ending, carry };
  }
}
