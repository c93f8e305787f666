import {
  countTimerFailures,
  describeHungMount,
  formatBytes,
  formatCount,
  formatRelative,
  formatTime,
  HUNG_MOUNT_HINT,
  plural,
  TALLY_STATES,
  type Activity,
  type Channel,
  type JobTally,
  type Queue,
  type Restoration,
  type Status,
  type Timer,
} from '../../contract/index.ts';
import { limitList, type ListOptions } from '../input/listing.ts';
import { fields, printNote, table, type Cell } from '../output/printing.ts';
import { START_AN_ENGINE } from '../session/session.ts';
import { countUnresolved } from '../session/unresolved.ts';
import { describePausedByRestore } from './backup.ts';
import type { LullCommand } from './lull-command.ts';

const MODE_NOTES = { serving: '', draining: ', for a drain only', stopping: ', now stopping' };

function describeClosedHours({ name, when, hoursOpenAt, zone }: Queue): string | null {
  if (!hoursOpenAt || when === 'manual') return null;
  return `Queue "${name}" opens at ${formatTime(hoursOpenAt, zone)}, ${formatRelative(hoursOpenAt, Date.now())}`;
}

function describeStatus(
  status: Status & {
    activity: Activity;
    restored: Restoration | null;
    attentionCount: number;
    tally: JobTally;
    unresolved: number;
    failingChannels: Channel[];
  },
  queues: Queue[],
): string {
  const { engine, tally, unresolved, problem, activity, restored, attentionCount } = status;
  const ofFailed = unresolved < tally.failed ? ` (${formatCount(unresolved)} unresolved)` : '';
  const counts = TALLY_STATES.filter((state) => tally[state] > 0).map(
    (state) => `${formatCount(tally[state])} ${state}${state === 'failed' ? ofFailed : ''}`,
  );
  const hung = status.hungMounts.map(describeHungMount).join(' ');
  return fields([
    [
      'Engine',
      engine
        ? `${engine.host}, process ${engine.pid}, since ${formatTime(engine.startedAt)}${MODE_NOTES[engine.mode]}`
        : `Not running. ${START_AN_ENGINE}`,
    ],
    ['Now', engine && activity.text + (activity.keepingAwake ? '. Keeping the machine awake' : '')],
    ['Sleep', activity.keepAwakeRefusal && { text: activity.keepAwakeRefusal, colour: 'yellow' }],
    ...queues.map((queue): [string, Cell | null] => ['Hours', describeClosedHours(queue)]),
    ['Problem', problem && { text: problem, colour: 'red' }],
    ['Hung', hung && { text: `${hung} ${HUNG_MOUNT_HINT}`, colour: 'red' }],
    ['Paused', restored && { text: describePausedByRestore(restored), colour: 'yellow' }],
    ...status.failingChannels.map(({ name, error }): [string, Cell] => [
      'Notices',
      { text: `They do not reach ${name}. ${error}`, colour: 'red' },
    ]),
    [
      'Attention',
      attentionCount > 0
        ? {
            text: `${plural(attentionCount, 'thing needs', 'things need')} it. To list them: lull attention`,
            colour: 'yellow',
          }
        : null,
    ],
    ['Jobs', counts.join(', ') || 'None yet'],
    ['Data', status.home],
    ['Catalog', formatBytes(status.catalogBytes)],
    ['Version', status.version],
  ]);
}

function timerTable(timers: Timer[]): string {
  return table(timers, [
    { title: 'TIMER', cell: (timer) => timer.label },
    {
      title: 'CONDITION',
      cell: ({ condition, failureStreak }) =>
        failureStreak > 0 ? { text: condition, colour: 'red' } : condition,
    },
    {
      title: 'NEXT',
      cell: ({ nextDueAt, registration }) =>
        nextDueAt ? formatRelative(nextDueAt, Date.now()) : registration === 'running' ? 'running' : '',
    },
    { title: 'RUNS', cell: (timer) => formatCount(timer.counts.runs), align: 'right' },
    {
      title: 'FAILURES',
      cell: (timer) => formatCount(countTimerFailures(timer)),
      align: 'right',
    },
    {
      title: 'LAST OUTCOME',
      cell: (timer) => timer.lastError ?? timer.lastOutcome?.replace('-', ' ') ?? '',
      shrinks: true,
    },
  ]);
}

export function registerStatus(program: LullCommand): void {
  const status = program
    .command('status')
    .description('show whether an engine is running, and count the jobs')
    .examples('lull status', 'lull status --json');
  status.handle(async ({ session, printResult }) => {
    const found = {
      ...(await session.call('status', {})),
      tally: (await session.call('jobs.tally', {})).tally,
      unresolved: await countUnresolved(session),
      activity: await session.call('activity', {}),
      restored: await session.call('backups.restored', {}),
      attentionCount: (await session.call('attention.list', {})).length,
      failingChannels: (await session.call('notices.channels', {})).filter(({ error }) => error !== null),
    };
    const queues = await session.call('queues.list', {});
    printResult(found, () => describeStatus(found, queues));
  });

  const timers = program
    .command('timers')
    .description("list the running engine's keyed timers")
    .limitOptions()
    .examples('lull timers');
  timers.handle<ListOptions>(async ({ session, options, printResult }) => {
    const found = limitList(options, await session.call('timers.list', {}));
    printResult(found, () => (found.length > 0 ? timerTable(found) : ''));
    if (!session.hasEngine) printNote(`No engine is running, so there are no timers. ${START_AN_ENGINE}`);
  });
}
