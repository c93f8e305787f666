import { Option, type Command } from 'commander';
import { formatTime, HOUR } from '../../contract/index.ts';
import { defineAction } from '../session/action.ts';
import { positiveDuration, withExamples } from '../input/arguments.ts';

export function registerPause(program: Command): void {
  const pause = program
    .command('pause')
    .description('pause every queue for a time; a drain still starts jobs')
    .addOption(new Option('--for <duration>', 'how long').argParser(positiveDuration).default(HOUR, '1h'));
  withExamples(pause, 'lull pause --for 2h');
  defineAction<{ for: number }>(pause, async ({ session, options, printResult }) => {
    const activity = await session.call('activity.pause', { forMs: options.for });
    printResult(activity, () =>
      activity.pausedUntil ? `Paused until ${formatTime(activity.pausedUntil)}.` : '',
    );
  });
  const resume = program.command('resume').description('end a pause early');
  withExamples(resume, 'lull resume');
  defineAction(resume, async ({ session, printResult }) => {
    printResult(await session.call('activity.resume', {}), () => 'Lull is not paused.');
  });
}
