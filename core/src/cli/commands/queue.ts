import { join } from 'node:path';
import { Option, type Command } from 'commander';
import {
  describeIdleDrain,
  formatCommand,
  formatCount,
  formatDuration,
  formatRelative,
  formatTime,
  ON_RETURN_WORDS,
  onReturn,
  QUEUE_DEFAULTS,
  queueWhen,
  WHEN_WORDS,
  type Queue,
  type QueueSettings,
} from '../../contract/index.ts';
import { act } from '../action.ts';
import {
  durationOrNone,
  NONE,
  positiveDuration,
  unlessNone,
  wholeNumber,
  withExamples,
} from '../arguments.ts';
import { limitList, readPages, withListOptions, type ListOptions } from '../listing.ts';
import { fields, note, table } from '../printing.ts';

function queueTable(queues: Queue[]): string {
  return table(queues, [
    { title: 'QUEUE', cell: (queue) => queue.name, shrinks: true },
    {
      title: 'RUNS',
      cell: (queue) => {
        const text = [queue.when, queue.remote && 'remote', queue.paused && 'paused']
          .filter(Boolean)
          .join(', ');
        return queue.paused ? { text, colour: 'yellow' } : text;
      },
    },
    {
      title: 'SLOTS',
      cell: (queue) => `${queue.counts.running}/${queue.remote ? queue.ahead : queue.concurrency}`,
      align: 'right',
    },
    { title: 'PENDING', cell: (queue) => formatCount(queue.counts.pending), align: 'right' },
    { title: 'FAILED', cell: (queue) => formatCount(queue.counts.failed), align: 'right' },
    {
      title: 'OLDEST',
      cell: (queue) => (queue.oldestReadyAt ? formatRelative(queue.oldestReadyAt, Date.now()) : ''),
    },
    { title: 'WAITING FOR', cell: (queue) => queue.waitingFor ?? '', shrinks: true },
  ]);
}

function describeQueue(queue: Queue): string {
  const idle = queue.when === 'idle';
  return fields([
    ['Queue', queue.name + (queue.paused ? ' (paused)' : '')],
    ['When', WHEN_WORDS[queue.when] + (queue.onAc ? ', on mains power only' : '')],
    ['Slots', queue.remote ? null : formatCount(queue.concurrency)],
    ['Remote', queue.remote],
    ['Ahead', queue.remote && `${formatCount(queue.ahead)} jobs`],
    ['Idle after', idle ? formatDuration(queue.idleAfterMs) : null],
    ['On return', idle ? ON_RETURN_WORDS[queue.onReturn] : null],
    ['Longest wait', idle && queue.maxWaitMs !== null ? formatDuration(queue.maxWaitMs) : null],
    ['Sleep', queue.keepAwake ? 'Put off while its jobs run' : null],
  ]);
}

const BY_NAME = [
  ['pause', 'start no more of its jobs; running ones finish', 'Paused'],
  ['resume', 'let a paused queue run again', 'Resumed'],
  ['remove', 'remove a queue that has no unfinished jobs', 'Removed'],
] as const;

export function registerQueue(program: Command): void {
  const queue = program.command('queue').description('list, create, change, pause and remove queues');
  withExamples(
    queue,
    'lull queue list',
    'lull queue set photos --when manual --concurrency 2',
    'lull queue pause default',
  );

  const list = withListOptions(queue.command('list').description('list the queues and their backlog'));
  act<ListOptions>(withExamples(list, 'lull queue list'), async ({ session, options, answer }) => {
    const queues = limitList(options, await session.call('queues.list', {}));
    answer(queues, () => queueTable(queues));
  });

  const set = queue
    .command('set')
    .description('create a queue, or change one')
    .argument('<name>')
    .option(
      '--concurrency <n>',
      `how many of its jobs run at once (a new queue: ${QUEUE_DEFAULTS.concurrency})`,
      wholeNumber(1),
    )
    .addOption(
      new Option('--when <when>', 'run jobs as they come, while you are away, or only when drained').choices(
        queueWhen.options,
      ),
    )
    .option('--on-ac', 'start jobs only on mains power')
    .option('--no-on-ac', 'also on battery')
    .option('--keep-awake', 'keep the machine from sleeping while its jobs run')
    .option('--no-keep-awake', 'let it sleep')
    .optionsGroup('For an idle queue:')
    .option(
      '--idle-after <duration>',
      `how long the machine must be left alone (a new queue: ${formatDuration(QUEUE_DEFAULTS.idleAfterMs)})`,
      positiveDuration,
    )
    .addOption(
      new Option(
        '--on-return <what>',
        `what running jobs do when you return (a new queue: ${QUEUE_DEFAULTS.onReturn})`,
      ).choices(onReturn.options),
    )
    .option('--max-wait <duration>', 'work that has waited this long runs anyway, or none', durationOrNone)
    .optionsGroup('For other machines:')
    .option('--remote <url>', 'hand its commands and requests to workers through this Redis, or none')
    .option(
      '--ahead <n>',
      `how many jobs may be with the workers, running or waiting (a new queue: ${QUEUE_DEFAULTS.ahead})`,
      wholeNumber(1),
    );
  withExamples(
    set,
    'lull queue set photos --when manual --concurrency 2',
    'lull queue set heavy --when idle --on-ac --max-wait 24h',
    'lull queue set videos --remote redis://nas:6379 --ahead 20000',
  );
  act<QueueSettings & { idleAfter?: number; maxWait?: number | typeof NONE }>(
    set,
    async ({ session, args: [name = ''], options, answer }) => {
      const { idleAfter, maxWait, ...settings } = options;
      const changed = await session.call('queues.set', {
        name,
        ...settings,
        remote: settings.remote === 'none' ? null : settings.remote,
        idleAfterMs: idleAfter,
        maxWaitMs: unlessNone(maxWait),
      });
      answer(changed, () => describeQueue(changed));
      if (changed.when !== 'idle' && (idleAfter ?? maxWait ?? settings.onReturn) !== undefined) {
        note('That has no effect until the queue has --when idle.');
      }
      if (!changed.remote && settings.ahead !== undefined)
        note('That has no effect until the queue has --remote.');
      if (changed.remote && settings.concurrency !== undefined)
        note('Each worker has a --concurrency of its own. This one counts only for passes over folders.');
      if (changed.remote && settings.remote) {
        const key = process.env.LULL_REMOTE_KEY
          ? 'the same LULL_REMOTE_KEY'
          : `a copy of ${join(session.home, 'remote.key')}`;
        note(
          `On each machine, with ${key}: ${formatCommand(['lull', 'worker', '--remote', changed.remote, '--queue', name])}`,
        );
      }
    },
  );

  const history = withListOptions(
    queue.command('history').description('list what idle queues did in each lull').argument('[name]'),
  );
  act<ListOptions>(
    withExamples(history, 'lull queue history idle'),
    async ({ session, args: [name], options, answer }) => {
      const found = await readPages(options, (paging) =>
        session.call('idleDrains.list', { queue: name, ...paging }),
      );
      answer(found, () =>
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
    },
  );

  for (const [verb, description, done] of BY_NAME) {
    const command = queue.command(verb).description(description).argument('<name>');
    act(
      withExamples(command, `lull queue ${verb} photos`),
      async ({ session, args: [name = ''], answer }) => {
        answer(await session.call(`queues.${verb}`, { name }), () => `${done} queue "${name}".`);
      },
    );
  }
}
