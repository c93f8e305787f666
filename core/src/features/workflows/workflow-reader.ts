import {
  formatTime,
  isStepGroup,
  toIso,
  WORKFLOW_STATE_WORDS,
  type WorkflowDetail,
  type WorkflowEvent,
  type WorkflowStep,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { toPattern } from '../../queue/store/job-search.ts';
import { requireJob, type ExplainWait } from '../../queue/store/job-reader.ts';
import { isDone } from './decide.ts';
import type { FrozenStep } from './definition.ts';
import { DEADLINE, Progress, REPEAT, timerOf } from './progress.ts';
import { describeEnd } from './step-jobs.ts';
import { readHistory, requireWorkflow } from './store.ts';

type JobStanding = (jobId: number) => Pick<WorkflowStep, 'state' | 'detail'>;

const GROUP_ORDER: WorkflowStep['state'][] = ['running', 'queued', 'failed', 'waiting', 'cancelled'];

function armedAt(progress: Progress, timer: string): number | null {
  const found = progress.timers.get(timer);
  return found?.state === 'armed' ? found.dueAt : null;
}

/** Each group comes before its members. */
export function presentSteps(
  steps: FrozenStep[],
  progress = new Progress([]),
  standing: JobStanding = () => ({ state: 'queued', detail: null }),
  parent: string | null = null,
): WorkflowStep[] {
  return steps.flatMap((step): WorkflowStep[] => {
    const known = progress.steps.get(step.name);
    const timer = progress.timers.get(timerOf(step.name));
    const shown: WorkflowStep = {
      name: step.name,
      type: step.type,
      parent,
      summary: step.summary,
      state: isDone(step, progress) ? 'succeeded' : 'upcoming',
      jobId: known?.jobId ?? null,
      signal: step.type === 'wait' ? step.signal : null,
      startedAt: toIso(known?.startedAt ?? null),
      endedAt: toIso(known?.endedAt ?? (step.type === 'sleep' && known ? (timer?.endedAt ?? null) : null)),
      dueAt: toIso(known ? (timer?.dueAt ?? null) : null),
      result: known?.result?.slice(0, 2000) ?? null,
      detail: known?.reason ?? null,
    };
    if ('steps' in step) {
      const members = presentSteps(step.steps, progress, standing, step.name);
      return [
        {
          ...shown,
          state: GROUP_ORDER.find((state) => members.some((member) => member.state === state)) ?? shown.state,
        },
        ...members,
      ];
    }
    if (!known || shown.state === 'succeeded') return [shown];
    if (known.state === 'failed' || progress.finished)
      return [{ ...shown, state: known.state === 'failed' ? 'failed' : 'cancelled' }];
    return [{ ...shown, ...(known.jobId === null ? { state: 'waiting' } : standing(known.jobId)) }];
  });
}

function describe(progress: Progress, leaves: WorkflowStep[]): string {
  if (progress.state !== 'running')
    return (
      describeEnd(progress) ?? (progress.state === 'succeeded' ? '' : WORKFLOW_STATE_WORDS[progress.state])
    );
  const repeatsAt = armedAt(progress, REPEAT);
  if (repeatsAt !== null) return `Runs again at ${formatTime(toIso(repeatsAt))}`;
  const [first, ...others] = ['running', 'queued', 'waiting'].flatMap((state) =>
    leaves.filter((step) => step.state === state),
  );
  if (!first) return '';
  const more = others.length > 0 ? `, with ${others.length} more beside it` : '';
  if (first.type === 'sleep') return `Sleeping until ${formatTime(first.dueAt ?? '')}${more}`;
  if (first.type === 'wait') return `Waiting for the signal "${first.signal}"${more}`;
  return first.state === 'running'
    ? `Running "${first.name}"${more}`
    : `"${first.name}": ${first.detail}${more}`;
}

export function readWorkflow(context: QueueContext, id: number, explainWait: ExplainWait): WorkflowDetail {
  const { name, run, definition, schedule, createdAt, finishedAt } = requireWorkflow(context, id);
  const progress = new Progress(readHistory(context, id, run));
  const steps = presentSteps(definition.steps, progress, (jobId) => {
    const job = requireJob(context, jobId);
    return job.state === 'running'
      ? { state: 'running', detail: null }
      : { state: 'queued', detail: `Waiting for ${explainWait(job).words}` };
  });
  const leaves = steps.filter((step) => !isStepGroup(step));
  const wakes = [...progress.timers.keys()].flatMap((timer) =>
    timer === DEADLINE ? [] : (armedAt(progress, timer) ?? []),
  );
  return {
    id,
    name,
    state: progress.state,
    run,
    detail: describe(progress, leaves),
    stepsDone: leaves.filter(({ state }) => state === 'succeeded').length,
    stepsTotal: leaves.length,
    awaiting: [
      ...new Set(
        leaves.flatMap(({ state, signal }) => (state === 'waiting' && signal !== null ? [signal] : [])),
      ),
    ],
    kept: [...progress.signals.values()].map((signal) => signal.name),
    wakesAt: wakes.length > 0 ? toIso(Math.min(...wakes)) : null,
    deadlineAt: toIso(armedAt(progress, DEADLINE)),
    repeatsAt: toIso(armedAt(progress, REPEAT)),
    schedule,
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
  return readHistory(context, workflowId, run ?? latest, afterId, limit).map(
    ({ id, at, type, subject = null, ...data }) => ({
      id,
      at: toIso(at),
      type,
      subject,
      data: 'dueAt' in data ? { ...data, dueAt: toIso(data.dueAt) } : data,
    }),
  );
}
