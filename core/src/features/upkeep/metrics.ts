import { listBackups } from '../../catalog/backup-files.ts';
import {
  batchHealth,
  countTimerFailures,
  JOB_STATES,
  recoveryAction,
  recoveryCause,
  scheduleState,
  SECOND,
  TALLY_STATES,
  timerFate,
  workflowState,
  type Figures,
  type Timer,
} from '../../contract/index.ts';
import { listHungMounts } from '../../platform/user-files/hung-mounts.ts';
import { countJobs, earliestInQueue } from '../../queue/store/backlog.ts';
import type { QueueContext } from '../../queue/context.ts';
import { listQueues } from '../../queue/store/queues.ts';
import { readRecoveryTotals } from '../../queue/store/recovery-totals.ts';
import { countResults } from '../../queue/store/results.ts';
import { tallyQueue } from '../../queue/store/tally.ts';
import { listAttention } from '../overview/attention.ts';
import { tallyBatches } from '../batches/tally.ts';
import { prepareTrends, readTrend } from '../schedules/history/trend.ts';
import { isOverdue } from '../schedules/overdue.ts';
import { findWarning } from '../schedules/results.ts';
import { nextRunAt } from '../schedules/schedule-reader.ts';
import { selectSchedules } from '../schedules/store.ts';

type Sample = [labels: Record<string, string>, value: number | null];
/** A name that ends in `_total` is a counter. A null value is left out. */
type Family = [name: string, help: string, samples: Sample[]];

const seconds = (ms: number | null): number | null => (ms === null ? null : ms / SECOND);

const unlabelled = (value: number | null): Sample[] => [[{}, value]];

/** Returns a function that reads one sample from each item, labelled with the item's name. */
function sampler<Item extends { name: string }>(label: string, items: Item[]) {
  return (read: (item: Item) => number | null): Sample[] =>
    items.map((item) => [{ [label]: item.name }, read(item)]);
}

function ofQueues(context: QueueContext): Family[] {
  const queues = listQueues(context);
  const each = sampler('queue', queues);
  const oldestWait = (name: string): number =>
    Math.max(0, context.now() - (earliestInQueue(context, name) ?? Infinity)) / SECOND;
  const counts = queues.flatMap(({ name }) => {
    const byState = countJobs(context, name);
    return JOB_STATES.map((state): Sample => [{ queue: name, state }, byState[state]]);
  });
  const tallies = queues.flatMap(({ name }) => {
    const tally = tallyQueue(context, name);
    return TALLY_STATES.map((state): Sample => [{ queue: name, state }, tally[state]]);
  });
  const results = queues.flatMap(({ name }): Sample[] => {
    const { warned, skipped } = countResults(context, { queue: name });
    const ok = countJobs(context, name).succeeded - warned - skipped;
    return Object.entries({ ok, warning: warned, skipped }).map(([result, count]) => [
      { queue: name, result },
      count,
    ]);
  });
  return [
    ['jobs', 'Jobs in the catalog. Finished jobs count until they are pruned.', counts],
    ['job_tally', 'The same jobs as the console counts them, with the paused ones apart.', tallies],
    ['job_results', 'The succeeded jobs in the catalog, by their result.', results],
    ['queue_slots', 'How many jobs of the queue may run at once.', each((queue) => queue.concurrency)],
    ['queue_paused', '1 if the queue is paused.', each((queue) => queue.paused)],
    [
      'queue_oldest_wait_seconds',
      'How long the oldest ready job of the queue has waited.',
      each(({ name }) => oldestWait(name)),
    ],
  ];
}

function ofSchedules(context: QueueContext): Family[] {
  const schedules = selectSchedules(context, 'true ORDER BY name');
  const each = sampler('schedule', schedules);
  const states = schedules.flatMap(({ name, state: current }) =>
    scheduleState.options.map((state): Sample => [{ schedule: name, state }, Number(state === current)]),
  );
  return [
    ['schedule_state', '1 for the state that the schedule is in.', states],
    ['schedule_fired_total', 'Occurrences that were given a job.', each((row) => row.fired)],
    ['schedule_missed_total', 'Occurrences that were recorded as missed.', each((row) => row.missed)],
    ['schedule_fire_errors_total', 'Firings that could not be stored.', each((row) => row.errorCount)],
    [
      'schedule_overdue',
      '1 if the schedule has not succeeded within its alert time.',
      each(({ id }) => Number(isOverdue(context, id))),
    ],
    [
      'schedule_warning',
      '1 if its latest occurrence succeeded with a warning.',
      each(({ id }) => Number(findWarning(context, id) !== null)),
    ],
    [
      'schedule_last_success_timestamp_seconds',
      'When a job of the schedule last succeeded.',
      each((row) => seconds(row.lastSuccessAt)),
    ],
    [
      'schedule_next_timestamp_seconds',
      'When the schedule is next due.',
      each((row) => seconds(nextRunAt(row, context.now()))),
    ],
  ];
}

function ofScheduleTrends(context: QueueContext): Family[] {
  const trends = selectSchedules(context, 'true ORDER BY name').map(({ id, name }) => ({
    name,
    ...readTrend(context.catalog, id),
  }));
  const each = sampler('schedule', trends);
  const figures: [name: string, words: string, read: (of: Figures) => number | null][] = [
    ['duration_seconds', 'duration', (of) => seconds(of.durationMs)],
    ['cpu_seconds', 'CPU time', (of) => seconds(of.cpuMs)],
    ['peak_memory_bytes', 'peak memory', (of) => of.peakBytes],
  ];
  return [
    ...figures.flatMap(([name, words, read]): Family[] => [
      [
        `schedule_last_${name}`,
        `The ${words} of its latest job that succeeded or failed.`,
        each(({ lastRun }) => lastRun && read(lastRun)),
      ],
      [
        `schedule_usual_${name}`,
        `The median ${words} of its latest successes.`,
        each(({ usual }) => read(usual)),
      ],
    ]),
    [
      'schedule_slowdown_ratio',
      'How many times as long it takes as it used to. 1 if it has not slowed.',
      each(({ lastRun, slowdown }) => lastRun && (slowdown?.ratio ?? 1)),
    ],
  ];
}

function ofBatches(context: QueueContext): Family[] {
  const batches = tallyBatches(context);
  const files = batches.flatMap(({ name, done, earlier, counts: { succeeded: _succeeded, ...undone } }) =>
    Object.entries({ done, earlier, ...undone }).map(([state, count]): Sample => [
      { batch: name, state },
      count,
    ]),
  );
  const healths = batches.flatMap(({ name, health: current }) =>
    batchHealth.options.map((health): Sample => [{ batch: name, health }, Number(health === current)]),
  );
  return [
    ['batch_files', 'Files of the batch. "earlier" is done with an earlier command.', files],
    ['batch_health', '1 for the health that the batch has.', healths],
    [
      'batch_left_out',
      'Paths that the latest pass left out.',
      sampler('batch', batches)((batch) => batch.problemCount),
    ],
  ];
}

function ofWorkflowsAndRecoveries({ catalog }: QueueContext): Family[] {
  const count = (rows: string): number | null => catalog.number(`SELECT count(*) AS value FROM ${rows}`);
  const totals = readRecoveryTotals(catalog);
  const by = <Value extends string>(
    label: string,
    values: readonly Value[],
    read: (value: Value) => number | null,
  ): Sample[] => values.map((value) => [{ [label]: value }, read(value) ?? 0]);
  const workflows = by('state', workflowState.options, (state) =>
    count(`workflows WHERE state = '${state}'`),
  );
  const total = (name: keyof typeof totals): number => totals[name];
  return [
    ['workflows', 'Workflows in the catalog.', workflows],
    ['workflow_timers', 'Durable timers that are armed.', unlabelled(count('workflow_timers'))],
    ['recoveries_total', 'Recoveries.', by('cause', recoveryCause.options, total)],
    ['crashes_total', 'Recoveries that found a crash.', unlabelled(totals.crashes)],
    ['recovered_jobs_total', 'Jobs that recoveries handled.', by('action', recoveryAction.options, total)],
    [
      'swept_timers_total',
      'Due durable timers that recoveries handled.',
      by('fate', timerFate.options, total),
    ],
  ];
}

export interface EngineFacts {
  home: string;
  up: boolean;
  timers: Timer[];
}

function ofEngine(context: QueueContext, { home, up, timers }: EngineFacts): Family[] {
  const [backup] = listBackups(home);
  const hung = listHungMounts();
  // An unnamed timer gets a new label each time.
  const named = timers.filter(({ label }) => !/^(once|interval) \d+$/.test(label));
  const each = sampler(
    'timer',
    named.map((timer) => ({ ...timer, name: timer.label })),
  );
  return [
    ['engine_up', '1 if an engine is running.', unlabelled(Number(up))],
    [
      'attention',
      'Things that have failed, are overdue or wait for the user.',
      unlabelled(listAttention(context).length),
    ],
    ['catalog_bytes', 'The size of the catalog.', unlabelled(context.catalog.bytes())],
    [
      'backup_timestamp_seconds',
      'When the last backup in the data folder was made.',
      unlabelled(backup ? seconds(Date.parse(backup.at)) : null),
    ],
    ['hung_mounts', 'Drives and shares that do not answer.', unlabelled(hung.length)],
    ['mount_hung', '1 for each of them.', hung.map((mount) => [{ mount }, 1])],
    ['timer_runs_total', "Runs of one of the engine's keyed timers.", each(({ counts }) => counts.runs)],
    ['timer_failures_total', 'Failed runs of a keyed timer.', each(countTimerFailures)],
  ];
}

/** Reads the catalog on each call, so a restart resets only the counts of the keyed timers. */
export async function readMetrics(context: QueueContext, engine: EngineFacts): Promise<string> {
  await prepareTrends(context.catalog);
  const { Counter, Gauge, Registry } = await import('@prometheus-io/client');
  const registry = new Registry();
  const families = [
    ofEngine(context, engine),
    ofQueues(context),
    ofSchedules(context),
    ofScheduleTrends(context),
    ofBatches(context),
    ofWorkflowsAndRecoveries(context),
  ];
  for (const [name, help, all] of families.flat()) {
    const samples = all.filter(([, value]) => value !== null);
    // A family whose items have no value yet is still described. One with no label would read as 0.
    const labelNames = Object.keys(all[0]?.[0] ?? {});
    if (samples.length + labelNames.length === 0) continue;
    const options = {
      name: `lull_${name}`,
      help,
      labelNames,
      registers: [registry],
    };
    const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
    for (const [labels, value] of samples) metric.inc(labels, value ?? 0);
  }
  return registry.metrics();
}
