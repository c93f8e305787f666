import { join } from 'node:path';
import {
  describeIdleDrain,
  describeOptions,
  didYouMean,
  formatCommand,
  formatCount,
  formatDuration,
  formatRelative,
  formatTime,
  listOptions,
  LullError,
  ON_CLOSE_WORDS,
  QUEUE_SETTINGS,
  queueDefaults,
  slotsOf,
  warnAboutHours,
  WHEN_WORDS,
  zoneNote,
  type Queue,
  type QueueSettings,
  type Remote,
} from '../../contract/index.ts';
import { limitList, readPages, type ListOptions } from '../input/listing.ts';
import { readOptionFlags, readUnset, withOptionFlags, withUnset, type Flags } from '../input/option-flags.ts';
import { fields, printNote, printWarnings, table } from '../output/printing.ts';
import { noteJobsRunningOn } from '../session/running-jobs.ts';
import { countUnresolved } from '../session/unresolved.ts';
import type { LullCommand } from './lull-command.ts';

const SETTINGS = listOptions(QUEUE_SETTINGS);
const HEADINGS = { all: 'Options:', idle: 'For an idle queue:', remote: 'For other machines:' };

/** For a queue that has no job waiting. */
function describeOpening({ when, hoursOpenAt }: Queue): string {
  return hoursOpenAt && when !== 'manual'
    ? `its hours, which open ${formatRelative(hoursOpenAt, Date.now())}`
    : '';
}

function describeSlots(queue: Queue, remotes: Remote[]): string {
  const { used, slots } = slotsOf(
    queue,
    remotes.filter((remote) => remote.queue === queue.name),
  );
  return `${used}/${slots}`;
}

function queueTable(queues: (Queue & { unresolved: number })[], remotes: Remote[]): string {
  return table(queues, [
    { title: 'QUEUE', cell: (queue) => queue.name, shrinks: true },
    {
      title: 'RUNS',
      cell: (queue) => {
        const text = [
          queue.when,
          queue.rate,
          queue.hours.join('; '),
          queue.remote && 'remote',
          queue.paused && 'paused',
        ]
          .filter(Boolean)
          .join(', ');
        return queue.paused ? { text, colour: 'yellow' } : text;
      },
    },
    { title: 'SLOTS', cell: (queue) => describeSlots(queue, remotes), align: 'right' },
    { title: 'PENDING', cell: (queue) => formatCount(queue.tally.pending), align: 'right' },
    { title: 'PAUSED', cell: (queue) => formatCount(queue.tally.paused), align: 'right' },
    { title: 'UNRESOLVED', cell: (queue) => formatCount(queue.unresolved), align: 'right' },
    {
      title: 'OLDEST',
      cell: (queue) => (queue.oldestReadyAt ? formatRelative(queue.oldestReadyAt, Date.now()) : ''),
    },
    { title: 'WAITING FOR', cell: (queue) => queue.waitingFor ?? describeOpening(queue), shrinks: true },
  ]);
}

function describeQueue(queue: Queue): string {
  const applies = { all: true, idle: queue.when === 'idle', remote: queue.remote !== null };
  const values = Object.fromEntries(
    SETTINGS.filter(({ queues }) => applies[queues]).map(({ field }) => [field, queue[field]]),
  );
  // These have lines of their own.
  const worded = {
    when: null,
    onAc: null,
    concurrency: null,
    remote: null,
    ahead: null,
    keepAwake: null,
    hours: null,
  };
  const unsaid = {
    ...(!applies.idle && { onReturn: null }),
    ...(!queue.ignoreInhibitors && { ignoreInhibitors: null }),
  };
  const closes = queue.when === 'always' && queue.hours.length > 0;
  return fields([
    ['Queue', queue.name + (queue.paused ? ' (paused)' : '')],
    ['When', WHEN_WORDS[queue.when] + (queue.onAc ? ', on mains power only' : '')],
    ['Hours', queue.hours.length > 0 ? queue.hours.join('; ') + zoneNote(queue.zone) : null],
    ['Opens', queue.hoursOpenAt && formatTime(queue.hoursOpenAt, queue.zone)],
    ['Closes', queue.hoursCloseAt && formatTime(queue.hoursCloseAt, queue.zone)],
    ['On closing', closes ? ON_CLOSE_WORDS[queue.onReturn] : null],
    ['Slots', queue.remote ? null : formatCount(queue.concurrency)],
    ['Remote', queue.remote],
    ['Ahead', queue.remote && `${formatCount(queue.ahead)} jobs`],
    ...describeOptions(QUEUE_SETTINGS, { ...values, ...worded, ...unsaid }),
    ['Sleep', queue.keepAwake ? 'Prevented while its jobs run' : null],
  ]);
}

function noteUnusedSettings(queue: Queue, given: Partial<Record<keyof QueueSettings, unknown>>): void {
  const isGiven = (kind: keyof typeof HEADINGS): boolean =>
    SETTINGS.some(({ field, queues }) => queues === kind && (given[field] ?? null) !== null);
  if (queue.when !== 'idle' && isGiven('idle'))
    printNote('That has no effect until the queue has --when idle.');
  else if (given.onReturn && queue.when !== 'idle' && queue.hours.length === 0)
    printNote('That has no effect until the queue has --when idle or --hours.');
  if (queue.when === 'manual' && queue.hours.length > 0 && (given.hours ?? given.when))
    printNote('Hours have no effect on a manual queue, because a drain overrides them.');
  if (!queue.remote && isGiven('remote')) printNote('That has no effect until the queue has --remote.');
  if (queue.remote && given.concurrency)
    printNote('Each worker has a --concurrency of its own. This one counts only for passes over folders.');
}

const BY_NAME = [
  ['pause', 'start no more of its jobs; running ones finish', 'Paused'],
  ['resume', 'let a paused queue run again', 'Resumed'],
  ['remove', 'remove a queue that has no unfinished jobs', 'Removed'],
] as const;

export function registerQueue(program: LullCommand): void {
  const queue = program
    .command('queue')
    .description('list, create, change, pause and remove queues')
    .examples(
      'lull queue list',
      'lull queue set photos --when manual --concurrency 2',
      'lull queue pause default',
    );

  const list = queue
    .command('list')
    .description('list the queues and their backlog')
    .limitOptions()
    .examples('lull queue list');
  list.handle<ListOptions>(async ({ session, options, printResult }) => {
    const queues: (Queue & { unresolved: number })[] = [];
    for (const each of limitList(options, await session.call('queues.list', {})))
      queues.push({ ...each, unresolved: each.counts.failed && (await countUnresolved(session, each.name)) });
    const remotes = queues.some(({ remote }) => remote) ? await session.call('remotes.list', {}) : [];
    printResult(queues, () => queueTable(queues, remotes));
  });

  const set = withUnset(queue.command('set').description('create a queue, or change one').argument('<name>'));
  for (const [kind, heading] of Object.entries(HEADINGS)) {
    const settings = SETTINGS.filter(({ queues }) => queues === kind);
    withOptionFlags(set, heading, settings);
  }
  set.examples(
    'lull queue set photos --when manual --concurrency 2',
    'lull queue set api --rate 2/s --concurrency 4',
    'lull queue set heavy --when idle --on-ac --max-wait 24h',
    "lull queue set night --hours 'Mon-Fri 19:00-07:00' --hours Sat,Sun",
    'lull queue set videos --remote redis://nas:6379 --ahead 20000',
    'lull queue set heavy --unset max-wait',
  );
  set.handle<Flags>(async ({ session, args: [name = ''], options, printResult }) => {
    const settings = readOptionFlags(QUEUE_SETTINGS, options, { unset: readUnset(options, QUEUE_SETTINGS) });
    if (options.unset) {
      // There is nothing to unset in a new queue, so the name is probably mistyped.
      const names = (await session.call('queues.list', {})).map((each) => each.name);
      const hint = `${didYouMean(name, names)}To create it, leave --unset out.`;
      if (!names.includes(name)) throw new LullError('not-found', `There is no queue named "${name}".`, hint);
    }
    const defaults: Record<string, unknown> = queueDefaults(name);
    const values = Object.entries(settings).map(([field, value]) => [field, value ?? defaults[field]]);
    const changed = await session.call('queues.set', {
      name,
      ...(Object.fromEntries(values) as QueueSettings),
    });
    printResult(changed, () => describeQueue(changed));
    noteUnusedSettings(changed, settings);
    printWarnings(warnAboutHours(settings.hours ?? []));
    if (changed.remote && settings.remote) {
      const key = process.env.LULL_REMOTE_KEY
        ? 'the same LULL_REMOTE_KEY'
        : `a copy of ${join(session.home, 'remote.key')}`;
      printNote(
        `On each machine, with ${key}: ${formatCommand(['lull', 'worker', '--remote', changed.remote, '--queue', name])}`,
      );
    }
  });

  const history = queue
    .command('history')
    .description('list what idle queues did in each lull')
    .argument('[name]')
    .limitOptions()
    .examples('lull queue history idle');
  history.handle<ListOptions>(async ({ session, args: [name], options, printResult }) => {
    const found = await readPages(options, (paging) =>
      session.call('idleDrains.list', { queue: name, ...paging }),
    );
    printResult(found, () =>
      found.length === 0
        ? 'No idle drain is on record.'
        : table(found, [
            { title: 'BEGAN', cell: (drain) => formatTime(drain.from) },
            {
              title: 'FOR',
              cell: ({ from, to }) => formatDuration(Date.parse(to) - Date.parse(from)),
              align: 'right',
            },
            { title: 'QUEUE', cell: (drain) => drain.queue, shrinks: true },
            { title: 'REPORT', cell: describeIdleDrain, shrinks: true },
          ]),
    );
  });

  const named = queue.verbsOn('<name>', 'photos');
  for (const [verb, description, done] of BY_NAME) {
    named(verb, description).handle(async ({ session, args: [name = ''], printResult }) => {
      printResult(await session.call(`queues.${verb}`, { name }), () => `${done} queue "${name}".`);
      if (verb === 'pause') await noteJobsRunningOn(session, name);
    });
  }
}
