import { formatDuration, parseTime } from '../../contract/index.ts';
import { listLeafSteps, type CompiledWorkflow, type CompiledStep, type LeafStep } from './definition.ts';
import { DEADLINE, REPEAT, timerOf, type NewHistoryEvent, type WorkflowSnapshot } from './history.ts';

/** What a workflow does next: append an event to its history, add a job, or start a new run. */
export type Decision =
  NewHistoryEvent | { type: 'add-job'; step: Extract<LeafStep, { type: 'job' }> } | { type: 'repeat' };

/** A sleep step is done once its timer has fired. It has no event of its own for that. */
export function isDone(step: CompiledStep, snapshot: WorkflowSnapshot): boolean {
  if ('steps' in step) return step.steps.every((member) => isDone(member, snapshot));
  if (step.type === 'sleep') return snapshot.timers.get(timerOf(step.name))?.state === 'fired';
  return snapshot.steps.get(step.name)?.state === 'succeeded';
}

export function listAwaitedSignals(
  { steps }: Pick<CompiledWorkflow, 'steps'>,
  snapshot: WorkflowSnapshot,
): string[] {
  if (snapshot.finished) return [];
  const signals = listLeafSteps(steps).flatMap((step) =>
    step.type === 'wait' && snapshot.steps.get(step.name)?.state === 'active' ? [step.signal] : [],
  );
  return [...new Set(signals)];
}

function cancelTimers(snapshot: WorkflowSnapshot, only?: string): Decision[] {
  return [...snapshot.timers]
    .filter(([timer, { state }]) => state === 'armed' && (only ?? timer) === timer)
    .map(([subject, { arming }]) => ({ type: 'timer-cancelled', subject, arming }));
}

/** Cancels a run's timers and appends its last event. */
export function endRun(snapshot: WorkflowSnapshot, last: NewHistoryEvent): Decision[] {
  return [...cancelTimers(snapshot), last];
}

function startStep(step: LeafStep, snapshot: WorkflowSnapshot, now: number): Decision[] {
  if (step.type === 'job') return [{ type: 'add-job', step }];
  const started: Decision = {
    type: 'step-started',
    subject: step.name,
    ...(step.type === 'sleep' && { sleeps: true }),
  };
  const arm = (dueAt: number): Decision[] => [
    started,
    { type: 'timer-armed', subject: timerOf(step.name), dueAt },
  ];
  if (step.type === 'wait') return step.timeoutMs === null ? [started] : arm(now + step.timeoutMs);
  // A sleep's end time is computed once, and a retry reuses it.
  const earlier = snapshot.timers.get(timerOf(step.name))?.dueAt;
  return arm(
    earlier ??
      (typeof step.until === 'string' ? parseTime(step.until, now) : (step.until ?? now + (step.ms ?? 0))),
  );
}

function checkWait(
  step: Extract<LeafStep, { type: 'wait' }>,
  snapshot: WorkflowSnapshot,
  usedSignals: Set<number>,
): Decision[] {
  const timer = snapshot.timers.get(timerOf(step.name));
  const [signalId, signal] =
    [...snapshot.signals].find(([id, { name }]) => name === step.signal && !usedSignals.has(id)) ?? [];
  // The signal and the timeout may both have arrived during a pause. The one recorded first wins.
  const timedOut =
    timer?.state === 'fired' &&
    step.timeoutMs !== null &&
    (signalId === undefined || (timer.endedBy ?? 0) < signalId);
  if (timedOut) {
    const reason = `The signal "${step.signal}" did not arrive within ${formatDuration(step.timeoutMs ?? 0)}`;
    return [{ type: 'step-failed', subject: step.name, reason }];
  }
  if (signalId === undefined) return [];
  usedSignals.add(signalId);
  return [
    ...cancelTimers(snapshot, timerOf(step.name)),
    { type: 'step-succeeded', subject: step.name, result: signal?.result, signalId },
  ];
}

function decideSteps(
  steps: CompiledStep[],
  inParallel: boolean,
  snapshot: WorkflowSnapshot,
  now: number,
  usedSignals: Set<number>,
): Decision[] {
  const remaining = steps.filter((step) => !isDone(step, snapshot));
  return (inParallel ? remaining : remaining.slice(0, 1)).flatMap((step) => {
    if ('steps' in step) return decideSteps(step.steps, step.type === 'parallel', snapshot, now, usedSignals);
    if (!snapshot.steps.has(step.name)) return startStep(step, snapshot, now);
    return step.type === 'wait' ? checkWait(step, snapshot, usedSignals) : [];
  });
}

/** Returns what the workflow does next. The caller applies that and calls again, until the list is empty. */
export function decide(
  definition: CompiledWorkflow,
  snapshot: WorkflowSnapshot,
  now: number,
  hasRunningJob: () => boolean,
): Decision[] {
  if (snapshot.finished) return [];
  const deadline = snapshot.timers.get(DEADLINE);
  if (deadline?.state === 'fired') return endRun(snapshot, { type: 'timed-out' });
  if (snapshot.state === 'paused') return [];

  const failed = [...snapshot.steps].find(([, step]) => step.state === 'failed');
  if (failed) {
    // Jobs that run in parallel with the failed step may finish, so that a retry need not run them again.
    if (hasRunningJob()) return [];
    const reason = `Step "${failed[0]}" failed. ${failed[1].reason ?? ''}`.trim();
    return endRun(snapshot, { type: 'failed', reason });
  }
  if (!definition.steps.every((step) => isDone(step, snapshot))) {
    const arm: Decision[] =
      definition.deadlineMs === null || deadline
        ? []
        : [{ type: 'timer-armed', subject: DEADLINE, dueAt: now + definition.deadlineMs }];
    return [...arm, ...decideSteps(definition.steps, false, snapshot, now, new Set())];
  }

  if (definition.repeatAfterMs === null) return endRun(snapshot, { type: 'succeeded' });
  const repeat = snapshot.timers.get(REPEAT);
  if (repeat?.state === 'fired') return [{ type: 'repeat' }];
  if (repeat?.state === 'armed') return [];
  return [
    ...cancelTimers(snapshot),
    { type: 'timer-armed', subject: REPEAT, dueAt: repeat?.dueAt ?? now + definition.repeatAfterMs },
  ];
}
