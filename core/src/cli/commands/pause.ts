import { Option, type Command } from 'commander';
import { formatTime, HOUR } from '../../contract/index.ts';
import { act } from '../action.ts';
import { positiveDuration, withExamples } from '../arguments.ts';

export function registerPause(program: Command): void {
  const pause = program
    .command('pause')
    .description('pause every queue for a time; a drain still starts jobs')
    .addOption(new Option('--for <duration>', 'how long').argParser(positiveDuration).default(HOUR, '1h'));
  act<{ for: number }>(withExamples(pause, 'lull pause --for 2h'), async ({ session, options, answer }) => {
    const activity = await session.call('activity.pause', { forMs: options.for });
    answer(activity, () => (activity.pausedUntil ? `Paused until ${formatTime(activity.pausedUntil)}.` : ''));
  });
  act(
    withExamples(program.command('resume').description('end a pause early'), 'lull resume'),
    async ({ session, answer }) => {
      answer(await session.call('activity.resume', {}), () => 'Lull is not paused.');
    },
  );
}
