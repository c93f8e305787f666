import { DEFAULT_SETTINGS } from '../../../src/catalog/settings.ts';
import { isUnfinished, SECOND, type OnReturn } from '../../../src/contract/index.ts';
import type { StoredEnding } from '../../../src/queue/outcome.ts';
import type { Fingerprints, SeenJob } from '../common/observer.ts';
import type { Command } from './fake-keeper.ts';
import { FileModel, versionOf } from './file-model.ts';
import { HookModel } from './hook-model.ts';
import { isWithin } from './hours.ts';
import { checkLockHolders, checkLocksAreFree } from './lock-checks.ts';
import { PruningModel } from './pruning-model.ts';
import {
  findTag,
  type BatchRecord,
  type Definition,
  type JobRecord,
  type Records,
  type ScheduleRecord,
} from './records.ts';
import type { NeedName } from './surroundings.ts';
import { TurnModel } from './turn-model.ts';
import type { UserSimulation } from './user-simulation.ts';

/** An idle queue may start a job for this long after the user returns. */
const NOTICES_USER_MS = SECOND;

/** Follows each commit and each command, and checks every start against what the user has asked for. */
export class UserModel {
  records: Records = {
    schedules: [],
    batches: [],
    jobs: new Map(),
    owedHooks: [],
    pausedQueues: new Set(),
    hours: new Map(),
    keepJobs: DEFAULT_SETTINGS.keepJobs,
    channelsAfter: null,
    untold: null,
  };
  readonly definitions = new Map<string, Definition>();
  readonly files: FileModel;
  readonly hooks: HookModel;
  readonly turns: TurnModel;
  /** The queues that the user has asked to drain, until they have seen that no drain runs. */
  readonly drained = new Set<string>();
  onReturn: OnReturn = 'pause';
  /** The highest run id that has been claimed. */
  lastRunId = 0;
  readonly #simulation: UserSimulation;
  readonly #pruning: PruningModel;
  /** The tags of the commands that have really succeeded. A restore does not undo that. */
  readonly #done = new Set<string>();
  readonly #missingAtClaim = new Map<number, NeedName[]>();
  #fingerprints: Fingerprints | null = null;
  #lastJobId = 0;

  constructor(simulation: UserSimulation) {
    this.#simulation = simulation;
    this.files = new FileModel(simulation);
    this.hooks = new HookModel(simulation);
    this.turns = new TurnModel(simulation);
    this.#pruning = new PruningModel(simulation);
  }

  get schedules(): ScheduleRecord[] {
    return this.records.schedules.filter(({ removed }) => !removed);
  }

  get batches(): BatchRecord[] {
    return this.records.batches.filter(({ removed }) => !removed);
  }

  get jobs(): JobRecord[] {
    return [...this.records.jobs.values()].filter(({ pruned }) => !pruned);
  }

  restored(records: Records): void {
    [this.records, this.#fingerprints] = [records, null];
    for (const name of this.#simulation.observer.pausedQueues()) records.pausedQueues.add(name);
    for (const { turn } of records.jobs.values())
      if (turn) Object.assign(turn, { mayBeForced: false, forcedRunId: null });
  }

  /** Call after each commit. */
  observe(): void {
    const { observer } = this.#simulation;
    const [before, fingerprints] = [this.#fingerprints, observer.fingerprints()];
    this.#fingerprints = fingerprints;
    if (fingerprints.jobs !== before?.jobs || fingerprints.runs !== before.runs) {
      const unfinished = this.jobs.filter(({ state }) => isUnfinished(state)).map(({ id }) => id);
      const rows = observer.jobs(this.#lastJobId, unfinished);
      for (const row of rows) this.#changed(this.records.jobs.get(row.id) ?? this.#added(row), row);
      const open = observer.runs([]);
      this.hooks.checkClosedRuns(open.map(({ id }) => id));
      for (const { id, jobId } of open) {
        const [job, row] = [this.records.jobs.get(jobId), rows.find((other) => other.id === jobId)];
        if (job && row && job.claim?.runId !== id) this.#claimed(job, id, row.queue);
      }
    }
    checkLockHolders(this.#simulation);
    this.#pruning.observe();
  }

  /** Returns whether the command can succeed. */
  commandStarted(command: Command): boolean {
    const { trace, keeper } = this.#simulation;
    const { runId, launch } = command;
    const definition = this.definitionOf(command);
    const job = this.#jobOf(command);
    trace.note(`run ${runId} of job ${job?.id} starts ${launch.args.join(' ')}`);
    trace.count('commands run');
    if (!definition || !job?.claim) {
      trace.fail(
        'no job runs twice at once',
        `Run ${runId} started, and is not the latest of any job of the user's.`,
      );
      return false;
    }

    const { tag, queue, needs } = definition;
    if (!job.claim.tags.includes(tag) || job.claim.queue !== queue)
      trace.fail(
        'a change reaches the work that waits',
        `Job ${job.id} ran ${tag} of queue ${queue} in queue ${job.claim.queue}, and the user had asked for ${job.claim.tags.join(' or ')}.`,
      );
    if (job.sourceId !== null && !job.tags.includes(tag)) {
      trace.count('commands run after an edit reached them');
      job.tags.push(tag);
    }
    if (needs.length > 0) trace.count('commands run with a need');
    const missing = this.#missingAtClaim.get(runId)?.find((need) => needs.includes(need));
    if (missing)
      trace.fail('a need holds at the start', `Job ${job.id} started without its ${missing} need.`);
    if (keeper.running.some((other) => other.launch.env.LULL_JOB_ID === String(job.id)))
      trace.fail('no job runs twice at once', `Job ${job.id} started while its command still ran.`);
    checkLocksAreFree(this.#simulation, command, definition);
    this.hooks.commandStarted(command, definition);
    job.lastRun = { tag, succeeded: false, file: null };
    const [, path] = launch.args;
    return (
      path === undefined ||
      this.files.started(
        job,
        path,
        keeper.running.flatMap((other) => this.#jobOf(other) ?? []),
      )
    );
  }

  /** The command's process has ended, and its writes may still have to be flushed. */
  workEnded(command: Command): void {
    const { surroundings, readyHost } = this.#simulation;
    const definition = this.definitionOf(command);
    // A command that takes away what it needs throughout could never end.
    const need = definition?.during ? null : definition?.usesUp;
    if (!need) return;
    surroundings.takeAway(need);
    // Only an engine that is watching the run learns of its end at once.
    if (readyHost?.runtime.runner.find(command.runId)) surroundings.becameKnowable(need, this.lastRunId);
  }

  commandEnded(command: Command, ending: StoredEnding): void {
    const { trace } = this.#simulation;
    const [definition, job] = [this.definitionOf(command), this.#jobOf(command)];
    trace.note(`run ${command.runId} ends as ${ending.type}`);
    if (job) job.leftItsFile = ending.stamp !== undefined;
    if (!definition || !job?.lastRun || ending.type !== 'done') return;
    job.lastRun.succeeded = true;
    this.#done.add(definition.tag);
    this.files.succeeded(job);
  }

  definitionOf({ launch }: Command): Definition | undefined {
    return launch.program === 'true' ? this.definitions.get(launch.args[0] ?? '') : undefined;
  }

  /** Null if the user does not know what the queue's hours are. */
  isOutsideHours(queue: string, now = this.#simulation.now): boolean | null {
    const { machine } = this.#simulation;
    const hours = this.records.hours.get(queue) ?? null;
    return hours === 'unknown' ? null : hours !== null && !isWithin(hours, machine.zone(), now);
  }

  #jobOf({ runId }: Command): JobRecord | undefined {
    return this.jobs.find(({ claim }) => claim?.runId === runId);
  }

  #added({ id, kind, key, scheduledFor, workflowId }: SeenJob): JobRecord {
    const { observer, trace, disk, now } = this.#simulation;
    const payload = observer.payload(id);
    const definition = this.definitions.get(findTag(payload) ?? '');
    const given = (JSON.parse(payload) as { file?: { rel: string } }).file;
    // No name is used twice, and the folder may be elsewhere just now.
    const found = [...disk.files].find(({ rel }) => rel === given?.rel);
    const job: JobRecord = {
      id,
      state: 'pending',
      sourceId: definition?.sourceId ?? null,
      tags: definition ? [definition.tag] : [],
      isWorkflow: kind === 'workflow',
      isStep: kind !== 'workflow' && workflowId !== null,
      key,
      file: found ? versionOf(found) : given ? { fileId: 0, version: 0, rel: given.rel } : null,
      dueAt: scheduledFor ?? now,
      isOccurrence: scheduledFor !== null,
      claim: null,
      lastRun: null,
      finished: { at: 0, clockSettings: 0 },
      leftItsFile: false,
      dismissed: false,
      pruned: false,
    };
    trace.note(`job ${id} is added: ${[kind, ...job.tags, given?.rel ?? scheduledFor].join(' ')}`);
    trace.count('jobs');
    const isTwin = (other: JobRecord): boolean =>
      other.isOccurrence && other.sourceId === job.sourceId && other.dueAt === job.dueAt;
    const twin = job.isOccurrence && [...this.records.jobs.values()].findLast(isTwin);
    if (twin && (twin.state === 'succeeded' || isUnfinished(twin.state)))
      trace.fail(
        'an occurrence runs once',
        `Job ${id} is for the same time as job ${twin.id}, which is ${twin.state}.`,
      );
    this.records.jobs.set(id, job);
    this.#lastJobId = Math.max(this.#lastJobId, id);
    return job;
  }

  #changed(job: JobRecord, { state }: SeenJob): void {
    const { trace, trueNow, clockSettings, observer } = this.#simulation;
    if (state === job.state) return;
    trace.note(`job ${job.id} is stored as ${state}`);
    Object.assign(job, { state, finished: { at: trueNow, clockSettings }, dismissed: false });
    this.turns.jobChanged(job);
    if (job.tags.length === 0 || (state !== 'succeeded' && state !== 'failed')) return;
    this.hooks.jobChanged(job);
    this.#gaveResult(job);
    if (state === 'failed') {
      const afterNotice = observer.lastNoticeId();
      if (!job.file && !job.isStep) this.records.untold = { jobId: job.id, afterNotice };
      return;
    }

    const isDone = (tag: string): boolean =>
      job.isWorkflow
        ? (this.definitions.get(tag)?.steps.every((step) => this.#done.has(step)) ?? false)
        : job.lastRun?.tag === tag && job.lastRun.succeeded;
    if (!job.tags.some(isDone))
      trace.fail(
        'green means done',
        `Job ${job.id} is stored as succeeded, and ${job.tags.join(' or ')} was not done.`,
      );
    this.files.storedAsDone(job);
  }

  #gaveResult({ id: jobId, sourceId, state, dueAt }: JobRecord): void {
    const { now } = this.#simulation;
    const schedule = this.schedules.find(({ id }) => id === sourceId);
    if (!schedule) return;
    if (state === 'succeeded') {
      schedule.watchedSince = Math.max(schedule.watchedSince, now);
      schedule.wasOverdueAtPause = false;
    }
    const { latest } = schedule;
    // A result that is dated in the future comes from a wrong clock, and must not outrank those that follow it.
    if (!latest || latest.dueAt > now || (dueAt - latest.dueAt || jobId - latest.jobId) >= 0)
      schedule.latest = { jobId, dueAt, failed: state === 'failed', dismissed: false };
  }

  #claimed(job: JobRecord, runId: number, queue: string): void {
    const { trace, surroundings } = this.#simulation;
    const source = [...this.schedules, ...this.batches].find(({ id }) => id === job.sourceId);
    // A removed schedule or batch leaves its jobs, which keep any definition that it had.
    const ofRemoved = (): string[] =>
      [...this.definitions.values()]
        .filter(({ sourceId }) => sourceId === job.sourceId)
        .map(({ tag }) => tag);
    job.claim = {
      runId,
      tags: [...(source?.tags ?? (job.sourceId === null ? job.tags : ofRemoved()))],
      queue,
    };
    Object.assign(job, { lastRun: null, leftItsFile: false });
    this.lastRunId = Math.max(this.lastRunId, runId);
    this.#missingAtClaim.set(
      runId,
      [...surroundings.missing].flatMap(([need, after]) => (runId > after ? [need] : [])),
    );
    const isForced = this.turns.claimed(job, runId, queue);
    if (job.tags.length === 0 || job.isWorkflow) return;

    const hold = this.#whyHeld(job, queue, isForced);
    if (hold) trace.fail('work that is held does not start', `Job ${job.id} started while ${hold}.`);
    if (this.isOutsideHours(queue) === false && this.records.hours.get(queue))
      trace.count('commands run within hours');
    if (queue === 'idle' && !this.drained.has(queue)) trace.count('commands run in a lull');
  }

  #whyHeld({ sourceId }: JobRecord, queue: string, isForced: boolean): string | null {
    if (this.batches.some(({ id, isPaused }) => id === sourceId && isPaused)) return 'its batch was paused';
    if (isForced) return null;
    if (this.records.pausedQueues.has(queue)) return 'its queue was paused';
    if (this.drained.has(queue)) return null;
    if (queue === 'manual') return 'its manual queue was not being drained';
    if (this.isOutsideHours(queue)) return "its queue's hours were closed";
    const isUserThere = (this.#simulation.surroundings.userThereMs ?? 0) > NOTICES_USER_MS;
    return queue === 'idle' && isUserThere ? 'the user was at the machine' : null;
  }
}
