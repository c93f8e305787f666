import { LullError, type Input, type LeftOut } from '../../contract/index.ts';
import { DEFAULT_QUEUE, type QueueRow } from '../../queue/queue-row.ts';
import { requireQueue } from '../../queue/store/queues.ts';
import { zoneFor, type ScheduleContext } from '../schedules/context.ts';
import { mergeSettings } from '../schedules/definition.ts';
import { anchorFor } from '../schedules/editing.ts';
import {
  findSchedule,
  mayWait,
  overlapOf,
  policyOf,
  requireSchedule,
  type ScheduleRow,
} from '../schedules/store.ts';
import { parseTiming } from '../schedules/timings/kinds.ts';
import { textsOf, timingsOf } from '../schedules/timings/stored.ts';
import type { Rules } from './play.ts';

/** A schedule as it would be if it were saved now. */
export interface Draft extends Pick<ScheduleRow, 'expression' | 'settings' | 'zone' | 'anchor'> {
  queue: QueueRow;
  hasNeedOrLock: boolean;
  rules: Rules;
}

export function readDraft(context: ScheduleContext, given: Input<'rehearsal.get'>): Draft {
  const { name, cron, queue: queueName, hasNeedOrLock: givenWaits, ...changes } = given;
  const find = cron === undefined ? requireSchedule : findSchedule;
  const stored = name === undefined ? undefined : find(context, name);
  const first = cron ?? stored?.expression;
  if (first === undefined)
    throw new LullError('invalid', 'There is nothing to rehearse.', "Give a timing or a schedule's name.");
  const merged = mergeSettings(stored?.settings ?? {}, changes);
  const [expression = '', ...or] = textsOf({ expression: first, settings: merged }).map(
    (text) => parseTiming(text).expression,
  );
  const timed = { expression, settings: { ...merged, or } };
  const queue = requireQueue(context, queueName ?? stored?.queue ?? DEFAULT_QUEUE);
  const hasNeedOrLock = givenWaits ?? (stored !== undefined && mayWait(stored.job));
  const overlap = overlapOf(context, { ...timed, queue: queue.name, hasNeedOrLock });
  return {
    ...timed,
    zone: zoneFor(context, merged),
    anchor: anchorFor(timed, stored, context.now()),
    queue,
    hasNeedOrLock,
    rules: { policy: policyOf(merged), overlap, graceMs: context.graceMs },
  };
}

export function listLeftOut(draft: Draft, lacksIdleness: boolean): LeftOut[] {
  const { settings, queue } = draft;
  const isIdle = queue.when === 'idle';
  const applies: Record<LeftOut, unknown> = {
    since: timingsOf(draft).some(({ since }) => since),
    events: timingsOf(draft).some(({ since, calendar }) => !since && !calendar),
    needs: draft.hasNeedOrLock,
    overlap: draft.rules.overlap !== 'allow',
    'min-gap': settings.minGapMs,
    jitter: settings.jitterMs,
    manual: queue.when === 'manual',
    paused: queue.paused,
    idleness: isIdle && lacksIdleness,
    'max-wait': isIdle && queue.maxWaitMs !== null,
    inhibitors: isIdle && queue.ignoreInhibitors,
    power: queue.when !== 'manual' && queue.onAc,
    rate: queue.rate,
    remote: queue.remote,
  };
  return (Object.keys(applies) as LeftOut[]).filter((each) => applies[each]);
}
