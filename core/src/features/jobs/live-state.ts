import { toIso, withoutUndefined, type Job } from '../../contract/index.ts';
import type { LiveRun, RunFigures } from '../../queue/live-run.ts';
import { PAUSED_BY_USER } from '../../queue/marks.ts';
import { mayStillRun } from '../../platform/process-probe.ts';
import { checkProcess } from '../../platform/process-table.ts';
import { readRecord } from '../../tasks/keeper-client/run-record.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import type { OwnerRuntime } from '../feature.ts';
import { whyRunIsStuck } from '../mounts/run-paths.ts';

function describeFigures({ cpuMs, peakBytes, progress }: RunFigures): Partial<Job> {
  return withoutUndefined({ cpuMs, peakBytes, progress });
}

function describeLiveRun(live: LiveRun, now: number): Partial<Job> {
  const { activeMs, isActive, flushing } = live;
  const where = flushing?.at ? ` at ${flushing.at}` : '';
  return {
    ...describeFigures(live),
    activeMs,
    activeAt: isActive ? toIso(now) : null,
    ...(flushing && {
      paused: false,
      pausedFor: null,
      pauseReason: null,
      waitReason: 'flush',
      waitingFor: `its writes to reach the disk${where}`,
    }),
  };
}

/** For a run whose pauses this process cannot know: a request, a run on a worker, or a command with no engine. */
function sinceStart({ startedAt }: Job, now: number): Partial<Job> {
  if (startedAt === null) return {};
  return describeLiveRun(
    { activeMs: Math.max(0, now - Date.parse(startedAt)), isActive: true, flushing: null },
    now,
  );
}

function fromRecord(runtime: OwnerRuntime, job: Job, runId: number, now: number): Partial<Job> {
  const { takenBy, exit, ended, unflushed } = readRecord(runtime.get(BuiltInTasks).files.record(runId));
  if (exit)
    return { ...describeFigures(exit.ending), uncollected: true, activeMs: exit.ending.activeMs ?? null };
  if (typeof takenBy === 'object' && (!mayStillRun(takenBy.boot) || checkProcess(takenBy) === 'ended'))
    return {};
  if (ended) return { hook: 'finally', activeMs: ended.ending.activeMs ?? null };
  if (!unflushed && job.pausedByUser)
    return { paused: true, pausedFor: PAUSED_BY_USER.words, pauseReason: PAUSED_BY_USER.reason };
  if (!unflushed) return sinceStart(job, now);
  return describeLiveRun(
    { activeMs: unflushed.ending.activeMs ?? 0, isActive: false, flushing: { at: null } },
    now,
  );
}

/** Adds the state of a running job that is not stored in the catalog. */
export function withLiveState<Shown extends Job>(runtime: OwnerRuntime, job: Shown): Shown {
  if (job.state !== 'running' || job.runId === null) return job;
  const now = runtime.clock.now();
  if (!runtime.owner.host) return { ...job, ...fromRecord(runtime, job, job.runId, now) };
  const run = runtime.runner.find(job.runId);
  const stuck = run && !job.cancelling ? whyRunIsStuck(run.claim) : null;
  return {
    ...job,
    paused: run?.paused ?? false,
    pausedFor: run?.pausedFor?.words ?? null,
    pauseReason: run?.pausedFor?.reason ?? null,
    stoppingFor: run?.stoppingFor ?? null,
    hook: run?.live?.hook ?? null,
    ...(stuck && { waitingFor: stuck.words, waitReason: stuck.reason }),
    ...(run?.registration.kept ? run.live && describeLiveRun(run.live, now) : sinceStart(job, now)),
  };
}
