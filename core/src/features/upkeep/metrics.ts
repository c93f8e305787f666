import { listBackups } from '../../catalog/backup-files.ts';
import {
  countTimerFailures,
  JOB_STATES,
  recoveryAction,
  recoveryCause,
  scheduleState,
  SECOND,
  timerFate,
  workflowState,
  type Timer,
} from '../../contract/index.ts';
import { countJobs, earliestReady, pendingLanes } from '../../queue/store/backlog.ts';
import type { QueueContext } from '../../queue/context.ts';
import { listQueues } from '../../queue/store/queues.ts';
import { isOverdue } from '../schedules/overdue.ts';
import { selectSchedules } from '../schedules/store.ts';

type Sample = [labels: Record<string, string>, value: number | null];
/** A name that ends in `_total` is a counter. A null value is left out. */
type Family = [name: string, help: string, samples: Sample[]];

const seconds = (ms: number | null): number | null => (ms === null ? null : ms / SECOND);

function ofQueues(context: QueueContext): Family[] {
  const queues = listQueues(context);
  const each = (read: (queue: (typeof queues)[number]) => number): Sample[] =>
    queues.map((queue) => [{ queue: queue.name }, read(queue)]);
  const waited = (name: string): number =>
    Math.max(0, context.now() - (earliestReady(context, pendingLanes(context, name)) ?? Infinity)) / SECOND;
  const counts = queues.flatMap(({ name }) => {
    const byState = countJobs(context, name);
    return JOB_STATES.map((state): Sample => [{ queue: name, state }, byState[state]]);
  });
  return [
    ['jobs', 'Jobs in the catalog. Finished ones leave when they are pruned.', counts],
    ['queue_slots', 'How many jobs of the queue may run at once.', each((queue) => queue.concurrency)],
    ['queue_paused', '1 if the queue is paused.', each((queue) => queue.paused)],
    [
      'queue_oldest_wait_seconds',
      'How long its longest-waiting ready job has waited.',
      each(({ name }) => waited(name)),
    ],
  ];
}

function ofSchedules(context: QueueContext): Family[] {
  const schedules = selectSchedules(context, 'true ORDER BY name');
  const each = (read: (schedule: (typeof schedules)[number]) => number | null): Sample[] =>
    schedules.map((schedule) => [{ schedule: schedule.name }, read(schedule)]);
  const states = schedules.flatMap(({ name, state: current }) =>
    scheduleState.options.map((state): Sample => [{ schedule: name, state }, Number(state === current)]),
  );
  return [
    ['schedule_state', '1 for the state that the schedule is in.', states],
    ['schedule_fired_total', 'Occurrences that were given a job.', each((row) => row.fired)],
    ['schedule_missed_total', 'Occurrences that stand in the ledger.', each((row) => row.missed)],
    ['schedule_fire_errors_total', 'Firings that could not be stored.', each((row) => row.errorCount)],
    [
      'schedule_overdue',
      '1 if it has had no success within its alert time.',
      each(({ id }) => Number(isOverdue(context, id))),
    ],
    [
      'schedule_last_success_timestamp_seconds',
      'When its last job succeeded.',
      each((row) => seconds(row.lastSuccessAt)),
    ],
    ['schedule_next_timestamp_seconds', 'When it is next due.', each((row) => seconds(row.nextAt))],
  ];
}

function ofWorkflowsAndRecoveries({ catalog }: QueueContext): Family[] {
  const by = (label: string, values: readonly string[], select: (value: string) => string): Sample[] =>
    values.map((value) => [{ [label]: value }, catalog.number(select(value)) ?? 0]);
  return [
    [
      'workflows',
      'Workflows in the catalog.',
      by(
        'state',
        workflowState.options,
        (state) => `SELECT count(*) AS value FROM workflows WHERE state = '${state}'`,
      ),
    ],
    [
      'workflow_timers',
      'Durable timers that are armed.',
      [[{}, catalog.number('SELECT count(*) AS value FROM workflow_timers')]],
    ],
    [
      'recoveries_total',
      'Recoveries.',
      by(
        'cause',
        recoveryCause.options,
        (cause) => `SELECT count(*) AS value FROM recoveries WHERE cause = '${cause}'`,
      ),
    ],
    [
      'crashes_total',
      'Recoveries that found a crash.',
      [[{}, catalog.number('SELECT count(*) AS value FROM recoveries WHERE after_crash')]],
    ],
    [
      'recovered_jobs_total',
      'Jobs that recoveries dealt with.',
      by('action', recoveryAction.options, (action) => `SELECT sum(${action}) AS value FROM recoveries`),
    ],
    [
      'swept_timers_total',
      'Due durable timers that recoveries dealt with.',
      by('fate', timerFate.options, (fate) => `SELECT sum(timers ->> '${fate}') AS value FROM recoveries`),
    ],
  ];
}

export interface EngineFacts {
  home: string;
  up: boolean;
  timers: Timer[];
}

function ofEngine({ catalog }: QueueContext, { home, up, timers }: EngineFacts): Family[] {
  const [backup] = listBackups(home);
  // An unnamed timer gets a new label each time.
  const named = timers.filter(({ label }) => !/^(once|interval) \d+$/.test(label));
  const each = (read: (timer: Timer) => number): Sample[] =>
    named.map((timer) => [{ timer: timer.label }, read(timer)]);
  return [
    ['engine_up', '1 if an engine answered.', [[{}, Number(up)]]],
    ['catalog_bytes', 'The size of the catalog.', [[{}, catalog.bytes()]]],
    [
      'backup_timestamp_seconds',
      'When the last daily backup was made.',
      [[{}, backup ? seconds(Date.parse(backup.at)) : null]],
    ],
    ['timer_runs_total', "Runs of one of the engine's keyed timers.", each(({ counts }) => counts.runs)],
    ['timer_failures_total', 'Those of its runs that failed.', each(countTimerFailures)],
  ];
}

/** Read from the catalog at each call, so that a restart resets only the counts of the keyed timers. */
export async function readMetrics(context: QueueContext, engine: EngineFacts): Promise<string> {
  const { Counter, Gauge, Registry } = await import('@prometheus-io/client');
  const registry = new Registry();
  const families = [
    ofEngine(context, engine),
    ofQueues(context),
    ofSchedules(context),
    ofWorkflowsAndRecoveries(context),
  ];
  for (const [name, help, all] of families.flat()) {
    const samples = all.filter(([, value]) => value !== null);
    if (!samples[0]) continue;
    const options = {
      name: `lull_${name}`,
      help,
      labelNames: Object.keys(samples[0][0]),
      registers: [registry],
    };
    const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
    for (const [labels, value] of samples) metric.inc(labels, value ?? 0);
  }
  return registry.metrics();
}
