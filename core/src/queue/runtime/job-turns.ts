import { LullError, type TurnAction } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import { decodeGate } from '../gate.ts';
import { NOT_AHEAD } from '../marks.ts';
import type { ActiveRun } from '../run/active-run.ts';
import { continueRun, pauseForUser } from '../run/pausing.ts';
import { endDelay, newestPlace, setMarks } from '../store/job-marks.ts';
import { requireJob, type JobRow } from '../store/job-reader.ts';
import { writeJournal } from '../store/journal.ts';
import type { Runtime } from './runtime.ts';

const DONE_TO: Record<TurnAction, string> = {
  front: 'moved to the front',
  start: 'started',
  pause: 'paused',
  resume: 'resumed',
};

/** Changes the job inside the caller's transaction. Processes are signalled only after the commit. */
type Change = () => void;

/** Returns null if the job is as asked already. `run` is the job's run, if this process has it. */
type Plan = (context: QueueContext, job: JobRow, run: ActiveRun | undefined) => Change | null;

function refuse(job: JobRow, action: TurnAction, why: string, hint: string): never {
  throw new LullError('conflict', `Job ${job.id} cannot be ${DONE_TO[action]}: ${why}.`, hint);
}

function requireUnfinished(job: JobRow, action: TurnAction): void {
  if (job.finishedAt !== null)
    refuse(job, action, `it has finished (${job.state})`, `To run it again: lull retry ${job.id}`);
  if (job.cancelling && job.state === 'running')
    refuse(job, action, 'it is being cancelled', 'Retry it once it has ended.');
  if (job.state !== 'delegated') return;
  const hint =
    action === 'pause' || action === 'resume'
      ? `To ${action} that: lull workflow ${action} ${job.workflowId}`
      : "Choose the job of the workflow's step instead.";
  refuse(job, action, `it stands for workflow ${job.workflowId}, which has started`, hint);
}

function refuseStarted(job: JobRow, action: TurnAction): never {
  const why =
    job.remote !== null && job.worker === null ? 'it has been handed to the workers' : 'it is running';
  return refuse(job, action, `${why} already`, 'Choose a job that is waiting.');
}

function refuseUnwatched(job: JobRow, action: TurnAction): never {
  const hint = 'Open the app, or start an engine with: lull serve';
  return refuse(job, action, 'it has started, and no engine here looks after its run', hint);
}

const front: Plan = (context, job) => {
  if (job.state === 'running') refuseStarted(job, 'front');
  return () => {
    writeJournal(context, job.id, 'fronted', null);
    setMarks(context, job.id, { front: newestPlace(context) });
  };
};

const start: Plan = (context, job, run) => {
  const { paused, forced } = decodeGate(job.gate);
  if (job.state === 'running') {
    if (paused && !run && job.remote === null) refuseUnwatched(job, 'start');
    if (!run?.paused) refuseStarted(job, 'start');
  }
  if (forced && !paused) return null;
  return () => {
    writeJournal(context, job.id, 'forced', null);
    setMarks(context, job.id, { paused: undefined, front: newestPlace(context), forced: true });
    if (!run) return endDelay(context, job.id);
    context.catalog.afterCommit(() => {
      run.isForcedByUser = true;
      for (const cause of ['queue', 'user'] as const) continueRun(context, run, cause, 'Started by hand');
    });
  };
};

function requirePausable(job: JobRow, run: ActiveRun | undefined): void {
  const cannot = (why: string): never => refuse(job, 'pause', why, 'Let it finish, or cancel it.');
  if (job.remote !== null) {
    if (job.worker !== null) cannot(`it is running on ${job.worker}, and a worker cannot stop a run`);
    return;
  }
  if (job.kind !== 'command') cannot('it is running, and only a command can be stopped midway');
  if (!run) refuseUnwatched(job, 'pause');
  if (run.stoppingFor !== null || run.aborted || run.hasDoneItsWork) cannot('its run is ending');
  if (!run.registration.keptRuns?.canPause()) cannot('processes cannot be stopped on this system');
}

const pause: Plan = (context, job, run) => {
  const { paused, forced } = decodeGate(job.gate);
  if (paused) return null;
  if (job.state === 'running') requirePausable(job, run);
  return () => {
    writeJournal(context, job.id, 'paused', 'By hand');
    // Whoever pauses a job that has not started no longer wants it started at once.
    setMarks(context, job.id, { paused: true, ...(forced && !run && NOT_AHEAD) });
    if (run) context.catalog.afterCommit(() => pauseForUser(context, run));
    else if (job.remote !== null) context.catalog.mark('handovers');
  };
};

const resume: Plan = (context, job, run) => {
  if (!decodeGate(job.gate).paused) return null;
  if (job.state === 'running' && job.remote === null && !run) refuseUnwatched(job, 'resume');
  return () => {
    writeJournal(context, job.id, 'resumed', null);
    setMarks(context, job.id, { paused: undefined });
    if (run) context.catalog.afterCommit(() => continueRun(context, run, 'user'));
  };
};

const PLANS: Record<TurnAction, Plan> = { front, start, pause, resume };

/**
 * Acts on all of the jobs, or throws and acts on none. They get their places in the order given. Returns the ids of
 * those that changed.
 */
export function changeTurns({ context, runner }: Runtime, action: TurnAction, ids: number[]): number[] {
  return context.catalog.transact(() => {
    const changes = [...new Set(ids)].flatMap((id) => {
      const job = requireJob(context, id);
      requireUnfinished(job, action);
      const run = job.state === 'running' && job.runId !== null ? runner.find(job.runId) : undefined;
      const change = PLANS[action](context, job, run);
      return change ? [{ job, change }] : [];
    });
    for (const { job, change } of changes.toReversed()) {
      change();
      context.onReady(job.runAt);
    }
    // A drain may have been waiting for one of them.
    context.onReady(context.now());
    return changes.map(({ job }) => job.id);
  });
}
