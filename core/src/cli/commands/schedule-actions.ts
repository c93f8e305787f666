import {
  describeBulk,
  describeJobsLeft,
  type ScheduleAction,
  type ScheduleDetail,
} from '../../contract/index.ts';
import { printNote } from '../output/printing.ts';
import { describeNext } from '../output/schedule-text.ts';
import { noteIfNoEngine } from '../session/session.ts';
import type { ActionContext, LullCommand } from './lull-command.ts';

type Cli = ActionContext<object>;

function noteJobsLeft({ unfinishedJobs }: ScheduleDetail): void {
  const left = describeJobsLeft(unfinishedJobs);
  if (left) printNote(left);
}

async function actOnSeveral({ session, args, printResult }: Cli, action: ScheduleAction): Promise<void> {
  const result = await session.call('schedules.bulk', { action, names: args });
  printResult(result, () => describeBulk(action, result));
  for (const { name, message, hint } of result.failed)
    printNote(`${name}: ${message} ${hint ?? ''}`.trimEnd());
  if (result.failed.length > 0) process.exitCode = 1;
  if (result.done.length > 0 && (action === 'resume' || action === 'run')) noteIfNoEngine(session);
}

/** With one name each prints the schedule or its job, and with several what happened to each. */
export function registerActions(schedule: LullCommand): void {
  function register(
    action: ScheduleAction,
    help: string,
    actOnOne: (cli: Cli, name: string) => Promise<void>,
  ): void {
    schedule
      .command(action)
      .description(help)
      .argument('<name...>')
      .examples(`lull schedule ${action} backup`, `lull schedule ${action} backup prune`)
      .handle((cli) => (cli.args.length > 1 ? actOnSeveral(cli, action) : actOnOne(cli, cli.args[0] ?? '')));
  }

  const pause = 'add no jobs until it is resumed, and miss none; those it has added still run';
  register('pause', pause, async ({ session, printResult }, name) => {
    const paused = await session.call('schedules.pause', { name });
    printResult(paused, () => `Paused schedule "${name}".`);
    noteJobsLeft(paused);
  });
  register('resume', 'resume a paused schedule from now', async ({ session, printResult }, name) => {
    const resumed = await session.call('schedules.resume', { name });
    printResult(resumed, () => `Resumed schedule "${name}". ${describeNext(resumed)}`);
    noteIfNoEngine(session);
  });
  const remove = 'remove a schedule, its ledger and its history; its jobs stay';
  register('remove', remove, async ({ session, printResult }, name) => {
    const removed = await session.call('schedules.remove', { name });
    printResult(removed, () => `Removed schedule "${name}".`);
    noteJobsLeft(removed);
  });
  const run = 'add one run now; the next scheduled time does not change';
  register('run', run, async ({ session, printResult }, name) => {
    const job = await session.call('schedules.run', { name });
    printResult(job, () => `Added job ${job.id}. To watch it: lull logs ${job.id} --follow`);
    noteIfNoEngine(session);
  });
}
