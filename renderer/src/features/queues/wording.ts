import { exactDuration, WHEN_WORDS } from '@lull/core/internal/contract';
import type { OnReturn, Queue } from '@lull/core/internal/contract';

const ON_RETURN: Record<OnReturn, string> = {
  pause: 'pauses when you return',
  finish: 'starts no more jobs once you return',
  interrupt: 'stops when you return',
};

export function describeWhen({ when, idleAfterMs, onReturn, onAc, paused, remote }: Queue): string {
  const rule =
    when === 'idle'
      ? `Runs once the machine has been idle for ${exactDuration(idleAfterMs)}, and ${ON_RETURN[onReturn]}`
      : WHEN_WORDS[when];
  return `${rule}.${remote ? ' Its jobs run on other machines.' : ''}${onAc ? ' Only on mains power.' : ''}${paused ? ' The queue is paused.' : ''}`;
}
