import {
  formatZonedTime,
  hasOffset,
  isStepGroup,
  SHOWN_RESULT_LENGTH,
  toIso,
  WORKFLOW_STATE_WORDS,
  zoneMark,
  type WorkflowDetail,
  type WorkflowEvent,
  type WorkflowStep,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';
import { toPattern } from '../../queue/store/job-search.ts';
import { requireJob } from '../../queue/store/job-reader.ts';
import { isDismissed } from './attention.ts';
import { isDone, listAwaitedSignals } from './decide.ts';
import type { CompiledStep } from './definition.ts';
import { DEADLINE, WorkflowSnapshot, REPEAT, timerOf, type HistoryEvent } from './history.ts';
import { resultOfRun } from './run-result.ts';
import { describeEnd } from './step-jobs.ts';
import { readHistory, readLongResult, requireWorkflow } from './store.ts';

type ReadJobState = (jobId: number) => Pick<WorkflowStep, 'state' | 'detail'>;

/** A group shows the first of these states that any of its members has. */
const GROUP_ORDER: WorkflowStep['state'][] = ['running', 'queued', 'failed', 'waiting', 'cancelled'];

function dueAtIfArmed(snapshot: WorkflowSnapshot, timer: string): number | null {
  const found = snapshot.timers.get(timer);
  return found?.state === 'armed' ? found.dueAt : null;
}

/** A time that a workflow gives without an offset is in the engine's zone. */
function summaryOf(step: CompiledStep): string {
  const isLocal = step.type === 'sleep' && typeof step.until === 'string' && !hasOffset(step.until);
  return isLocal ? `${step.summary.trimEnd()}${zoneMark()}` : step.summary;
}

/** Flattens the steps for the API. Each group comes before its members. */
export function presentSteps(
  steps: CompiledStep[],
  snapshot = new WorkflowSnapshot([]),
  readJobState: ReadJobState = () => ({ state: 'queued', detail: null }),
  parent: string | null = null,
): WorkflowStep[] {
  return steps.flatMap((step): WorkflowStep[] => {
    const known = snapshot.steps.get(step.name);
    const timer = snapshot.timers.get(timerOf(step.name));
    const shown: WorkflowStep = {
      name: step.name,
      type: step.type,
      parent,
      summary: summaryOf(step),
      state: isDone(step, snapshot) ? 'succeeded' : 'upcoming',
      jobId: known?.jobId ?? null,
      signal: step.type === 'wait' ? step.signal : null,
      startedAt: toIso(known?.startedAt ?? null),
      endedAt: toIso(known?.endedAt ?? (step.type === 'sleep' && known ? (timer?.endedAt ?? null) : null)),
      dueAt: toIso(known ? (timer?.dueAt ?? null) : null),
      result: known?.result?.slice(0, SHOWN_RESULT_LENGTH) ?? null,
      detail: known?.reason ?? null,
      jobResult: known?.state === 'succeeded' && known.jobId !== null ? (known.success ?? 'ok') : null,
      tail: known?.tail ?? null,
    };
    if ('steps' in step) {
      const members = presentSteps(step.steps, snapshot, readJobState, step.name);
      const state = GROUP_ORDER.find((each) => members.some((member) => member.state === each));
      const warns = shown.state === 'succeeded' && members.some(({ jobResult }) => jobResult === 'warning');
      return [{ ...shown, state: state ?? shown.state, jobResult: warns ? 'warning' : null }, ...members];
    }
    if (!known || shown.state === 'succeeded') return [shown];
    if (known.state === 'failed' || snapshot.finished)
      return [{ ...shown, state: known.state === 'failed' ? 'failed' : 'cancelled' }];
    return [{ ...shown, ...(known.jobId === null ? { state: 'waiting' } : readJobState(known.jobId)) }];
  });
}

function describeStatus(snapshot: WorkflowSnapshot, leaves: WorkflowStep[]): string {
  if (snapshot.state !== 'running')
    return (
      describeEnd(snapshot) ??
      resultOfRun(snapshot).reason ??
      (snapshot.state === 'succeeded' ? '' : WORKFLOW_STATE_WORDS[snapshot.state])
    );
  const repeatsAt = dueAtIfArmed(snapshot, REPEAT);
  if (repeatsAt !== null) return `Runs again at ${formatZonedTime(repeatsAt)}`;
  const [first, ...others] = ['running', 'queued', 'waiting'].flatMap((state) =>
    leaves.filter((step) => step.state === state),
  );
  if (!first) return '';
  const more = others.length > 0 ? `, with ${others.length} more in parallel` : '';
  if (first.type === 'sleep' && first.dueAt)
    return `Sleeping until ${formatZonedTime(Date.parse(first.dueAt))}${more}`;
  if (first.type === 'wait') return `Waiting for the signal "${first.signal}"${more}`;
  return first.detail === null ? `Running "${first.name}"${more}` : `"${first.name}": ${first.detail}${more}`;
}

export function readWorkflow(runtime: Runtime, id: number): WorkflowDetail {
  const { context, runner } = runtime;
  const row = requireWorkflow(context, id);
  const { name, run, definition, schedule, createdAt, finishedAt } = row;
  const snapshot = new WorkflowSnapshot(readHistory(context, id, run));
  const steps = presentSteps(definition.steps, snapshot, (jobId) => {
    const job = requireJob(context, jobId);
    if (job.state !== 'running')
      return { state: 'queued', detail: `Waiting for ${explainWait(runtime)(job).words}` };
    const pausedFor = job.runId === null ? null : runner.find(job.runId)?.pausedFor;
    return { state: 'running', detail: pausedFor ? `Waiting for ${pausedFor.words}` : null };
  });
  const leaves = steps.filter((step) => !isStepGroup(step));
  const dueTimes = [...snapshot.timers.keys()].flatMap((timer) =>
    timer === DEADLINE ? [] : (dueAtIfArmed(snapshot, timer) ?? []),
  );
  const { result, tail } = resultOfRun(snapshot);
  return {
    id,
    name,
    state: snapshot.state,
    result,
    tail,
    run,
    detail: describeStatus(snapshot, leaves),
    stepsDone: leaves.filter(({ state }) => state === 'succeeded').length,
    stepsTotal: leaves.length,
    awaiting: listAwaitedSignals(definition, snapshot),
    kept: [...snapshot.signals.values()].map((signal) => signal.name),
    wakesAt: dueTimes.length > 0 ? toIso(Math.min(...dueTimes)) : null,
    deadlineAt: toIso(dueAtIfArmed(snapshot, DEADLINE)),
    repeatsAt: toIso(dueAtIfArmed(snapshot, REPEAT)),
    schedule,
    dismissed: isDismissed(context, row),
    createdAt: toIso(createdAt),
    finishedAt: toIso(finishedAt),
    steps,
    source: definition.source,
  };
}

/** Newest first. */
export function findWorkflowIds(
  { catalog }: QueueContext,
  { states, search }: { states: string[]; search: string },
  limit: number,
  beforeId = Number.MAX_SAFE_INTEGER,
): number[] {
  const { operator, pattern } = toPattern(search);
  const ids = `
    SELECT id FROM workflows WHERE state IN (SELECT value FROM json_each(:states)) AND id < :beforeId
      AND (:search = '' OR name ${operator} OR CAST(id AS TEXT) = :search)
    ORDER BY id DESC LIMIT :limit`;
  return catalog
    .sql<{ id: number }>(ids)
    .all({ states: JSON.stringify(states), beforeId, search, pattern, limit })
    .map(({ id }) => id);
}

export function readEvents(
  context: QueueContext,
  workflowId: number,
  { run, limit, afterId }: { run?: number; limit: number; afterId?: number },
): WorkflowEvent[] {
  const latest = requireWorkflow(context, workflowId).run;
  const withWholeResult = (event: HistoryEvent): HistoryEvent => {
    if (event.type !== 'step-succeeded') return event;
    const { long, ...rest } = event;
    return long ? { ...rest, result: readLongResult(context, event.id) } : event;
  };
  return readHistory(context, workflowId, run ?? latest, afterId, limit)
    .map(withWholeResult)
    .map(({ id, at, type, subject = null, ...data }) => ({
      id,
      at: toIso(at),
      type,
      subject,
      data: 'dueAt' in data ? { ...data, dueAt: toIso(data.dueAt) } : data,
    }));
}
