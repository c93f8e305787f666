import { readSetting, writeSetting } from '../../catalog/settings.ts';
import {
  describeError,
  isRefusal,
  parseRemote,
  QUEUE_SETTINGS,
  queueDefaults,
  warnAboutHours,
  type QueueSettings,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { DEFAULT_QUEUE, hoursOf, NO_HOURS, type QueueRow } from '../../queue/queue-row.ts';
import { findQueue, listQueues, removeQueue, setQueue, setQueuePaused } from '../../queue/store/queues.ts';
import type { LocatedYaml } from '../../readers/located-yaml.ts';
import { keysOf, readOptionKeys } from '../../readers/option-keys.ts';
import type { Applying } from './applying.ts';
import { warnOfCutHours } from './cut-hours.ts';
import { entriesOf, readDeclared, writeOptions, type Declared, type Entry } from './entries.ts';

export type DeclaredQueue = Declared & { settings: QueueSettings };

export const isBuiltInQueue = (name: string): boolean => name === DEFAULT_QUEUE || name === 'idle';

export function readQueue(yaml: LocatedYaml, name: string, value: unknown): DeclaredQueue {
  const path: [string, string] = ['queues', name];
  const given = entriesOf(yaml, value, path, [...keysOf(QUEUE_SETTINGS), 'paused']);
  const settings = {
    ...queueDefaults(name),
    ...readOptionKeys(yaml, QUEUE_SETTINGS, given, path),
  } as QueueSettings;
  const { remote } = settings;
  if (remote && !yaml.at([...path, 'remote'], () => parseRemote(remote))) settings.remote = null;
  return { ...readDeclared(yaml, 'queue', path, given), settings };
}

export function writeQueue(queue: QueueRow): Entry {
  return {
    ...writeOptions(
      QUEUE_SETTINGS,
      { ...queue, hours: queue.hours === NO_HOURS ? null : hoursOf(queue) },
      queueDefaults(queue.name),
    ),
    ...(queue.paused && { paused: true }),
  };
}

/** By queue, the file that created it. */
function readSources(context: QueueContext): Map<string, string> {
  const stored = (readSetting(context.catalog, 'queueSources') ?? []) as [string, string][];
  return new Map(stored.filter(([name]) => findQueue(context, name)));
}

export function declareQueues(applying: Applying, queues: DeclaredQueue[]): void {
  const { context, yaml, source, adopt, edit } = applying;
  const sources = readSources(context);
  for (const { name, settings, paused } of queues) {
    if (!edit && !isBuiltInQueue(name) && (adopt || !findQueue(context, name))) sources.set(name, source);
    yaml.at(['queues', name], () => {
      setQueue(context, name, settings);
      if (paused !== undefined) setQueuePaused(context, name, paused);
      applying.warn('queue', name, [
        ...warnOfCutHours(yaml, ['queues', name, 'hours']),
        ...warnAboutHours(settings.hours ?? []),
      ]);
    });
  }
  writeSetting(context.catalog, 'queueSources', [...sources]);
}

export function removeUndeclaredQueues(applying: Applying, queues: DeclaredQueue[]): void {
  const { context, yaml, edit } = applying;
  const sources = readSources(context);
  for (const { name } of listQueues(context)) {
    if (
      queues.some((queue) => queue.name === name) ||
      !applying.removes({ type: 'queue', name }, sources.get(name) ?? null)
    )
      continue;
    try {
      // An export leaves out a built-in queue that has its defaults.
      if (isBuiltInQueue(name)) declareQueues(applying, [{ ...readQueue(yaml, name, null), paused: false }]);
      else removeQueue(context, name);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      yaml.addProblem(
        ['queues'],
        `${edit ? `Queue "${name}" is no longer in the text` : 'A queue that this file created is no longer in it'}, but cannot be removed. ${describeError(error)}`,
      );
    }
  }
  writeSetting(context.catalog, 'queueSources', [...readSources(context)]);
}
