import { randomUUID } from 'node:crypto';
import { tryOr, type CommandPayload, type FinalResult } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { jobEnded } from '../../queue/events.ts';
import { readPayload, requireJob } from '../../queue/store/job-reader.ts';
import { hookSettingOf, type HookSetting } from '../../tasks/hooks/hook-launch.ts';
import { planJob } from '../../tasks/job-plan.ts';
import { passEnded, type EndedPass } from '../batches/events.ts';
import type { Feature } from '../feature.ts';
import { findOwedHook, newestOwedId, oweHook, type StoredCall } from './store.ts';

type Hooked = HookSetting & Pick<CommandPayload, 'onSuccess' | 'onFailure'>;

/** A skip and a cancel run neither. */
const HOOK_FOR: Partial<
  Record<FinalResult, { name: 'on-success' | 'on-failure'; field: 'onSuccess' | 'onFailure' }>
> = {
  ok: { name: 'on-success', field: 'onSuccess' },
  warning: { name: 'on-success', field: 'onSuccess' },
  failed: { name: 'on-failure', field: 'onFailure' },
};

// The payload of a task in code may have fields of these names.
const MAY_HAVE_HOOK = `
  SELECT kind FROM jobs WHERE id = ? AND kind IN ('command', 'http', 'batch', 'workflow') AND instr(payload, ?)`;

function toCall(job: Hooked, result: FinalResult): Pick<StoredCall, 'key' | 'name' | 'line' | 'job'> | null {
  const hook = HOOK_FOR[result];
  const line = hook && job[hook.field];
  if (!hook || typeof line !== 'string') return null;
  // A restore gives ids out again, and a record left by their first use would stand for this hook.
  return { key: `hook-${randomUUID()}`, name: hook.name, line, job: hookSettingOf(job) };
}

const tailOfJob = (context: QueueContext, id: number | null): string =>
  (id === null ? null : tryOr(() => requireJob(context, id).tail, null)) ?? '';

/** `pass` is the one that a `--batch` job began, whose variables and tail its hook gets. */
function oweJobHook(context: QueueContext, jobId: number, result: FinalResult, pass?: EndedPass): void {
  const field = HOOK_FOR[result]?.field;
  const kind = field && context.catalog.sql<string>(MAY_HAVE_HOOK).pluck().get(jobId, `"${field}"`);
  if (!kind || (kind === 'batch' && result !== 'failed' && !pass)) return;
  const { env, envFile } = pass ? settingOfPass(pass) : {};
  const payload = tryOr(() => JSON.parse(readPayload(context, jobId)) as Hooked, {});
  const call = toCall({ env, envFile, ...payload }, result);
  if (!call) return;
  const { runId, attempts, runAt, schedule, scheduledFor, workflowId, exitCode } = requireJob(context, jobId);
  oweHook(
    context,
    { jobId, passId: null },
    {
      ...call,
      outputOf: runId ?? undefined,
      outcome: { result, exitCode, tail: tailOfJob(context, pass ? pass.failedJobId : jobId) },
      facts: { jobId, attempt: attempts, readyAt: runAt, schedule, scheduledFor, workflowId },
      batch: pass?.batch,
    },
  );
}

function settingOfPass({ job }: EndedPass): Hooked {
  // Each file has its own result, and the pass has none.
  return tryOr((): Hooked => planJob({ ...job, out: undefined }).payload, {});
}

function owePassHooks(context: QueueContext, pass: EndedPass): void {
  const { id, batch, job, result, jobIds, failedJobId } = pass;
  const call = (job.onSuccess ?? job.onFailure) !== undefined && toCall(settingOfPass(pass), result);
  if (call) {
    const outcome = { result, exitCode: null, tail: tailOfJob(context, failedJobId) };
    oweHook(context, { jobId: null, passId: id }, { ...call, outcome, batch });
  }
  for (const jobId of jobIds) oweJobHook(context, jobId, result, pass);
}

/** Records each `--on-success` and `--on-failure` hook in the commit that makes it owed. */
export const hookListeners: Feature<unknown> = {
  setUp({ catalog, context }) {
    catalog.on(jobEnded, ({ id, result }) => oweJobHook(context, id, result));
    catalog.on(passEnded, (pass) => owePassHooks(context, pass));
    return {
      owedHook: (jobId) => findOwedHook(context, jobId),
      needsRecords: () => newestOwedId(context) > 0 || undefined,
      restsOn: ({ id }) => findOwedHook(context, id) !== undefined || undefined,
    };
  },
};
