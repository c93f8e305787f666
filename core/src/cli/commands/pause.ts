import { Option } from 'commander';
import { formatTime, HOUR } from '../../contract/index.ts';
import { positiveDuration } from '../input/arguments.ts';
import { noteJobsRunningOn } from '../session/running-jobs.ts';
import type { LullCommand } from './lull-command.ts';

export function registerPause(program: LullCommand): void {
  const pause = program
    .command('pause')
    .description('pause every queue for a time; a drain still starts jobs')
    .addOption(new Option('--for <duration>', 'how long').argParser(positiveDuration).default(HOUR, '1h'))
    .examples('lull pause --for 2h');
  pause.handle<{ for: number }>(async ({ session, options, printResult }) => {
    const activity = await session.call('activity.pause', { forMs: options.for });
    printResult(activity, () =>
      activity.pausedUntil ? `Paused until ${formatTime(activity.pausedUntil)}.` : '',
    );
    await noteJobsRunningOn(session);
  });
  const resume = program.command('resume').description('end a pause early').examples('lull resume');
  resume.handle(async ({ session, printResult }) => {
    const { pausedUntil } = await session.call('activity', {});
    printResult(await session.call('activity.resume', {}), () =>
      pausedUntil ? 'Resumed.' : 'Lull was not paused.',
    );
  });
}
