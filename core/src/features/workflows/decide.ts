import { formatDuration, parseTime } from '../../contract/index.ts';
import type { Frozen, FrozenStep, Leaf } from './definition.ts';
import { DEADLINE, REPEAT, timerOf, type Happening, type Progress } from './progress.ts';

/** What a workflow does next: lines to append, a job to add, or a new run. */
export type Move = Happening | { type: 'add-job'; step: Extract<Leaf, { type: 'job' }> } | { type: 'repeat' };

/** A sleep is over by its timer's fire alone, so waking from one appends nothing. */
export function isDone(step: FrozenStep, progress: Progress): boolean {
  if ('steps' in step) return step.steps.every((member) => isDone(member, progress));
  if (step.type === 'sleep') return progress.timers.get(timerOf(step.name))?.state === 'fired';
  return progress.steps.get(step.name)?.state === 'succeeded';
}

function cancelTimers(progress: Progress, only?: string): Move[] {
  return [...progress.timers]
    .filter(([timer, { state }]) => state === 'armed' && (only ?? timer) === timer)
    .map(([subject, { arming }]) => ({ type: 'timer-cancelled', subject, arming }));
}

/** The last line of a run, with its timers called off. */
export function ending(progress: Progress, last: Happening): Move[] {
  return [...cancelTimers(progress), last];
}

function begin(step: Leaf, progress: Progress, now: number): Move[] {
  if (step.type === 'job') return [{ type: 'add-job', step }];
  const started: Move = {
    type: 'step-started',
    subject: step.name,
    ...(step.type === 'sleep' && { sleeps: true }),
  };
  const arm = (dueAt: number): Move[] => [
    started,
    { type: 'timer-armed', subject: timerOf(step.name), dueAt },
  ];
  if (step.type === 'wait') return step.timeoutMs === null ? [started] : arm(now + step.timeoutMs);
  // A sleep's deadline is stored once, and a retry takes it up again.
  const earlier = progress.timers.get(timerOf(step.name))?.dueAt;
  return arm(
    earlier ??
      (typeof step.until === 'string' ? parseTime(step.until, now) : (step.until ?? now + (step.ms ?? 0))),
  );
}

function checkWait(step: Extract<Leaf, { type: 'wait' }>, progress: Progress, taken: Set<number>): Move[] {
  const timer = progress.timers.get(timerOf(step.name));
  const [signalId, signal] =
    [...progress.signals].find(([id, { name }]) => name === step.signal && !taken.has(id)) ?? [];
  // While it was paused, both may have come. The one recorded first counts.
  const timedOut =
    timer?.state === 'fired' &&
    step.timeoutMs !== null &&
    (signalId === undefined || (timer.endedBy ?? 0) < signalId);
  if (timedOut) {
    return [
      {
        type: 'step-failed',
        subject: step.name,
        reason: `The signal "${step.signal}" did not come within ${formatDuration(step.timeoutMs ?? 0)}`,
      },
    ];
  }
  if (signalId === undefined) return [];
  taken.add(signalId);
  return [
    ...cancelTimers(progress, timerOf(step.name)),
    { type: 'step-succeeded', subject: step.name, result: signal?.result, signalId },
  ];
}

function advance(
  steps: FrozenStep[],
  together: boolean,
  progress: Progress,
  now: number,
  taken: Set<number>,
): Move[] {
  const open = steps.filter((step) => !isDone(step, progress));
  return (together ? open : open.slice(0, 1)).flatMap((step) => {
    if ('steps' in step) return advance(step.steps, step.type === 'parallel', progress, now, taken);
    if (!progress.steps.has(step.name)) return begin(step, progress, now);
    return step.type === 'wait' ? checkWait(step, progress, taken) : [];
  });
}

/** The next moves, given all that has happened. It is asked again until there are none. */
export function decide(
  definition: Frozen,
  progress: Progress,
  now: number,
  hasRunningJob: () => boolean,
): Move[] {
  if (progress.finished) return [];
  const deadline = progress.timers.get(DEADLINE);
  if (deadline?.state === 'fired') return ending(progress, { type: 'timed-out' });
  if (progress.state === 'paused') return [];

  const failed = [...progress.steps].find(([, step]) => step.state === 'failed');
  if (failed) {
    // Jobs that are running beside it are left to finish, so that a retry need not run them again.
    return hasRunningJob()
      ? []
      : ending(progress, {
          type: 'failed',
          reason: `Step "${failed[0]}" failed. ${failed[1].reason ?? ''}`.trim(),
        });
  }
  if (!definition.steps.every((step) => isDone(step, progress))) {
    const arm: Move[] =
      definition.deadlineMs === null || deadline
        ? []
        : [{ type: 'timer-armed', subject: DEADLINE, dueAt: now + definition.deadlineMs }];
    return [...arm, ...advance(definition.steps, false, progress, now, new Set())];
  }

  if (definition.repeatAfterMs === null) return ending(progress, { type: 'succeeded' });
  const repeat = progress.timers.get(REPEAT);
  if (repeat?.state === 'fired') return [{ type: 'repeat' }];
  if (repeat?.state === 'armed') return [];
  return [
    ...cancelTimers(progress),
    { type: 'timer-armed', subject: REPEAT, dueAt: repeat?.dueAt ?? now + definition.repeatAfterMs },
  ];
}
