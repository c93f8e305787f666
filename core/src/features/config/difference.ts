import { isDeepStrictEqual } from 'node:util';
import type { ConfigChange } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { listQueues } from '../../queue/store/queues.ts';
import { selectSchedules } from '../schedules/store.ts';
import { writeQueue, writeSchedule, type Entry } from './export.ts';

export type Snapshot = Record<ConfigChange['type'], Map<string, Entry>>;

export function takeSnapshot(context: QueueContext): Snapshot {
  const schedules = selectSchedules(context, 'true ORDER BY id');
  return {
    queue: new Map(listQueues(context).map((queue) => [queue.name, writeQueue(queue)])),
    schedule: new Map(schedules.map((row) => [row.name, writeSchedule(row)])),
  };
}

function show(value: unknown): string | null {
  return value === undefined ? null : typeof value === 'string' ? value : JSON.stringify(value);
}

export function differingKeys(before: Entry = {}, after: Entry = {}): ConfigChange['keys'] {
  return Object.keys({ ...after, ...before })
    .filter((key) => !isDeepStrictEqual(before[key], after[key]))
    .map((key) => ({ key, from: show(before[key]), to: show(after[key]) }));
}

export function compare(
  before: Snapshot,
  after: Snapshot,
  jobsBySchedule: Map<string, number>,
): ConfigChange[] {
  return (['queue', 'schedule'] as const).flatMap((type) =>
    [...new Set([...after[type].keys(), ...before[type].keys()])].flatMap((name): ConfigChange[] => {
      const [was, is] = [before[type].get(name), after[type].get(name)];
      const keys = differingKeys(was, is);
      const action = !was ? 'add' : !is ? 'remove' : 'update';
      const waitingJobs = (type === 'schedule' && jobsBySchedule.get(name)) || 0;
      return action === 'update' && keys.length === 0 ? [] : [{ type, name, action, keys, waitingJobs }];
    }),
  );
}
