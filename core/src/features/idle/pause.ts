import { readSetting, writeSetting } from '../../catalog/settings.ts';
import type { QueueContext } from '../../queue/context.ts';

/** When the pause of all queues ends. Null if there is no such pause. */
export function readPause({ catalog, now }: QueueContext): number | null {
  const until = readSetting(catalog, 'pausedUntil');
  return typeof until === 'number' && until > now() ? until : null;
}

export function setPause(context: QueueContext, until: number | null): void {
  context.catalog.transact(() => {
    writeSetting(context.catalog, 'pausedUntil', until);
    writeSetting(context.catalog, 'pausedAt', context.now());
    context.catalog.mark('queues');
    context.onReady(until ?? context.now());
  });
}

/** A pause that began in the future, by a wrong clock, lasts as long as was asked for from now. */
export function restartFuturePause(context: QueueContext, now: number): void {
  const [at, until] = [readSetting(context.catalog, 'pausedAt'), readPause(context)];
  if (typeof at === 'number' && at > now && until !== null) setPause(context, now + until - at);
}
