import { Catalog } from '../../catalog/catalog.ts';
import {
  countUnfinished,
  didYouMean,
  formatCommand,
  LIMITS,
  listFirst,
  LullError,
  normalizeHours,
  parseInput,
  parseRemote,
  plural,
  queueSettings,
  RATE_ON_REMOTE,
  type QueueSettings,
} from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import { queueRemoving } from '../events.ts';
import { DEFAULT_QUEUE, type QueueRow } from '../queue-row.ts';
import { countJobs } from './backlog.ts';
import { dropUnusedPasswords, storePassword } from './handovers.ts';
import { HAS_JOBS_AHEAD } from './job-marks.ts';
import { dropUnusedRateLogs } from './rates.ts';

const COLUMNS = `
  name, concurrency, run_when AS "when", idle_after_ms AS idleAfterMs, on_return AS onReturn,
  max_wait_ms AS maxWaitMs, on_ac AS onAc, keep_awake AS keepAwake, remote, ahead, paused, hours,
  ignore_inhibitors AS ignoreInhibitors, rate`;

const TO_FILL = `
  SELECT ${COLUMNS}, ${HAS_JOBS_AHEAD} AS hasJobsAhead FROM queues ORDER BY name <> '${DEFAULT_QUEUE}', name`;

const SAVE = `
  UPDATE queues SET concurrency = :concurrency, run_when = :when, idle_after_ms = :idleAfterMs, on_return = :onReturn,
                    max_wait_ms = :maxWaitMs, on_ac = :onAc, keep_awake = :keepAwake, remote = :remote, ahead = :ahead,
                    hours = :hours, ignore_inhibitors = :ignoreInhibitors, rate = :rate
  WHERE name = :name`;

export function listQueues({ catalog }: QueueContext): QueueRow[] {
  return catalog
    .sql<QueueRow>(`SELECT ${COLUMNS} FROM queues ORDER BY name <> '${DEFAULT_QUEUE}', name`)
    .all();
}

/** `listQueues` for a step of the runner, which needs no other statement to learn that no job is ahead. */
export function listQueuesToFill({ catalog }: QueueContext): (QueueRow & { hasJobsAhead: number })[] {
  return catalog.sql<QueueRow & { hasJobsAhead: number }>(TO_FILL).all();
}

export function findQueue({ catalog }: QueueContext, name: string): QueueRow | undefined {
  return catalog.sql<QueueRow>(`SELECT ${COLUMNS} FROM queues WHERE name = ?`).get(name);
}

export function requireQueue(context: QueueContext, name: string): QueueRow {
  const queue = findQueue(context, name);
  if (queue) return queue;
  const names = listQueues(context).map((known) => known.name);
  const pointer = didYouMean(name, names) || `The queues are: ${listFirst(names, 10).join(', ')}. `;
  const hint = `${pointer}To create it: ${formatCommand(['lull', 'queue', 'set', name])}`;
  throw new LullError('not-found', `There is no queue named "${name}".`, hint);
}

const NAME = new RegExp(String.raw`^(?![\s-])\P{Cc}{1,${LIMITS.nameLength}}(?<!\s)$`, 'u');

export function checkName(what: string, name: string): void {
  if (NAME.test(name)) return;
  const hint = `Use 1 to ${LIMITS.nameLength} characters on one line, with no space at either end and no dash in front.`;
  throw new LullError('invalid', `${JSON.stringify(name)} cannot be the name of a ${what}.`, hint);
}

function change(context: QueueContext, name: string, write: () => void): QueueRow {
  return context.catalog.transact(() => {
    write();
    context.catalog.mark('queues');
    context.onReady(context.now());
    return requireQueue(context, name);
  });
}

/** Creates the queue if there is none of that name, and changes only the settings given. */
export function setQueue(context: QueueContext, name: string, settings: QueueSettings): QueueRow {
  checkName('queue', name);
  const checked = parseInput(queueSettings, settings);
  const address = typeof checked.remote === 'string' ? parseRemote(checked.remote) : null;
  const hours = checked.hours && JSON.stringify([...new Set(checked.hours.map(normalizeHours))]);
  const given = Object.entries({ ...checked, hours, ...(address && { remote: address.url }) })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key, typeof value === 'boolean' ? Number(value) : value]);
  return change(context, name, () => {
    context.catalog.sql('INSERT INTO queues (name) VALUES (?) ON CONFLICT DO NOTHING').run(name);
    const queue = { ...requireQueue(context, name), ...Object.fromEntries(given) } as QueueRow;
    if (queue.rate !== null && queue.remote !== null)
      throw new LullError('invalid', RATE_ON_REMOTE, 'Remove the rate, or run its jobs on this machine.');
    context.catalog.sql(SAVE).run(queue);
    dropUnusedRateLogs(context);
    if (address?.password) storePassword(context, address.url, address.password);
    dropUnusedPasswords(context);
  });
}

export function setQueuePaused(context: QueueContext, name: string, paused: boolean): QueueRow {
  return change(context, name, () => {
    context.catalog.sql('UPDATE queues SET paused = ? WHERE name = ?').run(Number(paused), name);
  });
}

/** Returns the names of the queues that were not already paused. */
export function pauseAllQueues(catalog: Catalog): string[] {
  return catalog.sql<string>('UPDATE queues SET paused = 1 WHERE paused = 0 RETURNING name').pluck().all();
}

export function removeQueue(context: QueueContext, name: string): void {
  context.catalog.transact(() => {
    requireQueue(context, name);
    if (name === DEFAULT_QUEUE) {
      const hint = 'To keep its jobs from running: lull queue pause default';
      throw new LullError('conflict', 'The default queue cannot be removed.', hint);
    }
    const unfinished = countUnfinished(countJobs(context, name));
    if (unfinished > 0) {
      const message = `Queue "${name}" still has ${plural(unfinished, 'unfinished job')}.`;
      throw new LullError('conflict', message, 'Drain it or cancel them, then remove it.');
    }
    context.catalog.emit(queueRemoving, { name });
    context.catalog.sql('DELETE FROM queues WHERE name = ?').run(name);
    dropUnusedRateLogs(context);
    dropUnusedPasswords(context);
    context.catalog.mark('queues');
  });
}
