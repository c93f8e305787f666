import {
  JOB_STATES,
  MINUTE,
  SECOND,
  type Attention,
  type MissedRange,
  type Output,
  type Schedule,
} from '../../../src/contract/index.ts';
import type { ScheduleRecord } from './records.ts';
import type { UserSimulation } from './user-simulation.ts';

/** How long a host may take to notice a stored time that a wrong clock has left in the future. */
const ALERT_SLACK_MS = MINUTE;

function checkSchedule(
  simulation: UserSimulation,
  schedule: ScheduleRecord,
  shown: Schedule,
  attention: Attention[],
): void {
  const { trace, model, now } = simulation;
  const { name, latest, alertAfterMs, watchedSince } = schedule;
  const has = (type: Attention['type']): boolean =>
    attention.some((item) => item.schedule === name && item.type === type);
  const isFailing = latest !== null && latest.failed && !latest.dismissed;
  if (isFailing) trace.count('failures seen in sight');
  if (isFailing && !has('run-failed'))
    trace.fail(
      'a failure stays in sight',
      `Job ${latest.jobId} of ${name} failed, and the Overview has ${JSON.stringify(attention)}.`,
    );
  if (!latest?.failed && has('run-failed'))
    trace.fail(
      'a failure stays in sight',
      `The Overview shows a failure of ${name}, whose latest result is ${JSON.stringify(latest)}.`,
    );

  const foreign = shown.recent.find(({ jobId }) => model.records.jobs.get(jobId)?.sourceId !== schedule.id);
  if (foreign)
    trace.fail(
      'a change reaches the work that waits',
      `${name} shows job ${foreign.jobId} of an earlier schedule.`,
    );

  if (shown.overdue !== has('overdue'))
    trace.fail(
      'every place shows the same number',
      `${name} and the Overview differ on whether it is overdue.`,
    );
  if (
    shown.state !== 'active' ||
    alertAfterMs === null ||
    now - watchedSince <= alertAfterMs + ALERT_SLACK_MS
  )
    return;
  trace.count('overdue schedules seen');
  const check =
    simulation.clockSettings > 0 ? 'a wrong clock prunes and mutes nothing' : 'a failure stays in sight';
  if (!shown.overdue)
    trace.fail(check, `${name} has not succeeded for ${now - watchedSince} ms, and is not overdue.`);
}

function checkMissed(
  { trace, model }: UserSimulation,
  ranges: MissedRange[],
  counted: number,
  attention: Attention[],
): void {
  const listed = ranges.reduce((sum, { count, madeUp }) => sum + count - madeUp, 0);
  const message = attention.find(({ type }) => type === 'missed')?.message ?? '0';
  const inOverview = Number(/[\d,]+/.exec(message)?.[0].replaceAll(',', ''));
  if (listed !== counted || listed !== inOverview)
    trace.fail(
      'every place shows the same number',
      `Missed runs: ${listed} listed, ${counted} counted, and ${inOverview} on the Overview.`,
    );
  const dropped = ranges.find(
    ({ schedule, reason }) =>
      reason === 'edited' && model.schedules.some(({ name, wasRetimed }) => name === schedule && !wasRetimed),
  );
  if (dropped)
    trace.fail(
      'a change reaches the work that waits',
      `An edit that kept the timing of ${dropped.schedule} dropped its due runs.`,
    );
}

function checkJobs(
  { trace, model }: UserSimulation,
  counts: Output<'jobs.count'>,
  queues: Output<'queues.list'>,
  attention: Attention[],
): void {
  for (const state of JOB_STATES) {
    const own = model.jobs.filter((job) => job.state === state).length;
    const inQueues = queues.reduce((sum, queue) => sum + queue.counts[state], 0);
    if (counts[state] !== own || inQueues !== own)
      trace.fail(
        'every place shows the same number',
        `${own} jobs are ${state}. The list counts ${counts[state]}, and the queues ${inQueues}.`,
      );
  }
  const failed = [...model.records.jobs.values()].find(
    (job) =>
      job.state === 'failed' &&
      job.sourceId === null &&
      job.key === null &&
      !job.isStep &&
      !job.file &&
      !job.dismissed,
  );
  if (!failed) return;
  trace.count('failures seen in sight');
  if (failed.pruned || !attention.some(({ type }) => type === 'jobs-failed'))
    trace.fail(
      'a failure stays in sight',
      `Job ${failed.id} failed, and ${failed.pruned ? 'was pruned' : 'the Overview does not say so'}.`,
    );
}

/** Compares the Overview and the lists with the model, and with each other. */
export async function checkOverview(simulation: UserSimulation): Promise<void> {
  const [{ attention }, schedules, missed, missedCount, counts, queues] = await simulation.readAtOnce(() =>
    Promise.all([
      simulation.read('overview', {}),
      simulation.read('schedules.list', {}),
      simulation.read('missed.list', { open: true, limit: 200 }),
      simulation.read('missed.count', { open: true }),
      simulation.read('jobs.count', {}),
      simulation.read('queues.list', {}),
    ]),
  );
  simulation.trace.count('looks at the Overview');
  for (const schedule of simulation.model.schedules) {
    const shown = schedules.items.find(({ name }) => name === schedule.name);
    if (shown) checkSchedule(simulation, schedule, shown, attention);
    else simulation.trace.fail('no job is lost', `${schedule.name} has vanished.`);
  }
  if (missed.next === null) checkMissed(simulation, missed.items, missedCount.occurrences, attention);
  checkJobs(simulation, counts, queues, attention);
}

/** A success that is dated in the future counts as now. This lets an alert's time pass from there, so that it is due. */
export async function outwaitFutureSuccesses({ model, machine, now }: UserSimulation): Promise<void> {
  const muted = model.schedules.filter(
    ({ watchedSince, alertAfterMs }) => watchedSince > now && alertAfterMs !== null,
  );
  for (const schedule of muted) schedule.watchedSince = now;
  if (muted.length > 0) await machine.clock.advance(ALERT_SLACK_MS + MINUTE + SECOND);
}
