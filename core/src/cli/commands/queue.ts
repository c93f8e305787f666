import { Option, type Command } from 'commander';
import {
  formatCount,
  formatRelative,
  queueWhen,
  type Queue,
  type QueueSettings,
} from '../../contract/index.ts';
import { act } from '../action.ts';
import { wholeNumber, withExamples } from '../arguments.ts';
import { cutList, withListOptions, type ListOptions } from '../listing.ts';
import { table } from '../printing.ts';

function queueTable(queues: Queue[]): string {
  return table(queues, [
    { title: 'QUEUE', cell: (queue) => queue.name, shrinks: true },
    {
      title: 'RUNS',
      cell: (queue) => (queue.paused ? { text: `${queue.when}, paused`, colour: 'yellow' } : queue.when),
    },
    { title: 'SLOTS', cell: (queue) => `${queue.counts.running}/${queue.concurrency}`, align: 'right' },
    { title: 'PENDING', cell: (queue) => formatCount(queue.counts.pending), align: 'right' },
    { title: 'FAILED', cell: (queue) => formatCount(queue.counts.failed), align: 'right' },
    {
      title: 'OLDEST',
      cell: (queue) => (queue.oldestReadyAt ? formatRelative(queue.oldestReadyAt, Date.now()) : ''),
    },
    { title: 'WAITING FOR', cell: (queue) => queue.waitingFor ?? '', shrinks: true },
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
    const queues = cutList(options, await session.call('queues.list', {}));
    answer(queues, () => queueTable(queues));
  });

  const set = queue
    .command('set')
    .description('create a queue, or change one')
    .argument('<name>')
    .option('--concurrency <n>', 'how many of its jobs run at once (a new queue: 1)', wholeNumber(1))
    .addOption(
      new Option('--when <when>', 'run jobs as they come, or only when drained').choices(queueWhen.options),
    );
  withExamples(set, 'lull queue set photos --when manual --concurrency 2');
  act<QueueSettings>(set, async ({ session, args: [name = ''], options, answer }) => {
    const changed = await session.call('queues.set', { name, ...options });
    answer(changed, () => queueTable([changed]));
  });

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
