import { tryOr } from '../../contract/index.ts';
import { askPolicies, type JobDefinition, type OwnedJob, type QueueContext } from '../context.ts';
import { decodeGate } from '../gate.ts';
import { keepMarks } from '../marks.ts';
import { withMountHold } from './gates.ts';
import { writeJournal } from './journal.ts';

/** The schedule or batch whose jobs are meant. */
type JobSource = { schedule: string } | { batch: string };

const COLUMNS = `
  jobs.id, schedule, scheduled_for AS scheduledFor, batch, state, jobs.queue, kind, name, priority, payload, subject,
  subject_place AS subjectPlace, attempt_limit AS attemptLimit, backoff_ms AS backoffMs, fail_on_crash AS failOnCrash,
  gate, run_at AS runAt, run_id AS runId`;

type StoredJob = OwnedJob & { runAt: number; runId: number | null };

// A job that has started a workflow is left out, because a started workflow is frozen.
const unfinishedOf = (column: 'schedule' | 'batch'): string => `
  SELECT ${COLUMNS} FROM jobs INDEXED BY jobs_by_${column}
  WHERE ${column} = +? AND state IN ('pending', 'running') AND workflow_id IS NULL`;

const OWNED = `
  SELECT ${COLUMNS} FROM jobs WHERE id = ? AND workflow_id IS NULL AND coalesce(schedule, batch) IS NOT NULL`;

const DEFINING = [
  'queue',
  'kind',
  'name',
  'priority',
  'payload',
  'subject',
  'subjectPlace',
  'attemptLimit',
  'backoffMs',
  'failOnCrash',
  'gate',
] as const satisfies (keyof JobDefinition)[];

// Another payload is different work: earlier failures must not use up its attempts, nor an earlier carry steer it.
const REDEFINE = `
  UPDATE jobs SET queue = :queue, kind = :kind, name = :name, priority = :priority, payload = :payload,
                  subject = :subject, subject_place = :subjectPlace, attempt_limit = :attemptLimit,
                  backoff_ms = :backoffMs, fail_on_crash = :failOnCrash, gate = :gate,
                  carry = iif(:sameWork, carry, NULL), attempt_base = iif(:sameWork, attempt_base, attempts),
                  times_lost = iif(:sameWork, times_lost, 0)
  WHERE id = :id`;

const MARK_OUTDATED = 'UPDATE runs SET outdated = 1 WHERE id = ?';
const AWAITS_WORKER = `
  SELECT 1 AS value FROM handovers JOIN runs ON runs.id = run_id WHERE run_id = ? AND NOT ended AND worker IS NULL`;

const folderOf = ({ payload }: JobDefinition): unknown =>
  tryOr(() => (JSON.parse(payload) as { cwd?: unknown }).cwd, null);

/** A job that met a hung share stays guarded against the bare mount point, unless it now runs in another folder. */
function keepMountHold(job: JobDefinition, definition: JobDefinition | undefined): JobDefinition | undefined {
  const { mount: path, needs = [] } = decodeGate(job.gate);
  if (!definition || path === undefined || folderOf(job) !== folderOf(definition)) return definition;
  const holdsFolder = needs.some((need) => need.type === 'path' && need.path === path && need.mounted);
  return { ...definition, gate: withMountHold(definition.gate, { path, holdsFolder }) };
}

/** What has happened to the job itself outlasts its definition. */
function keepHolds(job: JobDefinition, given: JobDefinition | undefined): JobDefinition | undefined {
  const definition = keepMountHold(job, given);
  return definition && { ...definition, gate: keepMarks(job.gate, definition.gate) };
}

function differs(job: JobDefinition, definition: JobDefinition): boolean {
  return DEFINING.some((key) => job[key] !== definition[key]);
}

export function writeDefinition(
  context: QueueContext,
  id: number,
  definition: JobDefinition,
  isSameWork: boolean,
): void {
  context.catalog.sql(REDEFINE).run({ ...definition, id, sameWork: Number(isSameWork) });
}

function redefine(context: QueueContext, job: StoredJob, definition: JobDefinition): void {
  writeDefinition(
    context,
    job.id,
    definition,
    job.kind === definition.kind && job.payload === definition.payload,
  );
  const source = job.schedule === null ? 'batch' : 'schedule';
  const moved = job.queue === definition.queue ? '' : `, and moved to queue "${definition.queue}"`;
  writeJournal(context, job.id, 'updated', `Took the changes to its ${source}${moved}`);
}

/**
 * Gives each waiting job of a schedule or batch the definition that `define` returns for it, inside the caller's
 * transaction. A job keeps its id and its start time. Returns how many jobs changed.
 *
 * A running job finishes as it is. One that was handed to Redis is taken back unless a worker has started it. If either
 * comes back to its queue, it gets the policy's `currentDefinition`.
 */
export function redefineWaitingJobs(
  context: QueueContext,
  source: JobSource,
  define: (job: OwnedJob) => JobDefinition | undefined,
): number {
  const { catalog } = context;
  const jobs =
    'schedule' in source
      ? catalog.sql<StoredJob>(unfinishedOf('schedule')).all(source.schedule)
      : catalog.sql<StoredJob>(unfinishedOf('batch')).all(source.batch);
  let changed = 0;
  for (const job of jobs) {
    const definition = keepHolds(job, define(job));
    if (!definition || !differs(job, definition)) continue;
    if (job.state === 'pending') {
      redefine(context, job, definition);
      context.onReady(job.runAt);
      changed += 1;
      continue;
    }
    catalog.sql(MARK_OUTDATED).run(job.runId);
    if (catalog.number(AWAITS_WORKER, job.runId) === null) continue;
    catalog.mark('handovers');
    changed += 1;
  }
  return changed;
}

/** Undefined unless the job belongs to a schedule or batch, and has started no workflow. */
export function findOwnedJob({ catalog }: QueueContext, id: number): StoredJob | undefined {
  return catalog.sql<StoredJob>(OWNED).get(id);
}

/** Gives a job that is going back to its queue the definition that its schedule or batch has now. */
export function updateDefinition(context: QueueContext, id: number): void {
  const job = findOwnedJob(context, id);
  const definition =
    job &&
    keepHolds(
      job,
      askPolicies(context, (policy) => policy.currentDefinition?.(job)),
    );
  if (job && definition && differs(job, definition)) redefine(context, job, definition);
}
