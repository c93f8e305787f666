import { JOB_STATES, type JobCounts, type JobFilter, type JobState } from '../contract/index.ts';
import { countJobs, toJobCounts } from './backlog.ts';
import type { QueueContext } from './context.ts';
import { requireQueue } from './queues.ts';

const COMMAND = `iif(json_valid(payload), coalesce(payload ->> 'command', payload ->> 'url'), NULL)`;

/** LIKE ignores case in ASCII only, so other text is matched by a GLOB that names both cases of each letter. */
export function toPattern(search: string): { operator: string; pattern: string } {
  if (/^\p{ASCII}*$/u.test(search)) {
    return { operator: `LIKE :pattern ESCAPE '\\'`, pattern: `%${search.replace(/[\\%_]/g, '\\$&')}%` };
  }
  const classes = search.replace(
    /[\p{L}*?[]/gu,
    (sign) => `[${sign}${sign.toLowerCase()}${sign.toUpperCase()}]`,
  );
  return { operator: 'GLOB :pattern', pattern: `*${classes}*` };
}

/** Naming every state and queue lets SQLite read each pairing from its newest job and stop early. */
function toQuery(context: QueueContext, filter: JobFilter, beforeId = Infinity): [string, object] {
  const known = context.catalog
    .sql<{ queue: string }>('SELECT DISTINCT queue FROM job_counts WHERE total > 0')
    .all()
    .map((row) => row.queue);
  if (filter.queue !== undefined && !known.includes(filter.queue)) requireQueue(context, filter.queue);

  const index =
    filter.batch !== undefined
      ? 'jobs_by_batch WHERE batch = :batch AND schedule IS coalesce(:schedule, schedule) AND'
      : filter.schedule !== undefined
        ? 'jobs_by_schedule WHERE schedule = :schedule AND'
        : 'jobs_by_state WHERE';
  const source = `jobs INDEXED BY ${index}
      state IN (SELECT value FROM json_each(:states)) AND queue IN (SELECT value FROM json_each(:queues))
      AND id <= :lastId`;
  const parameters = {
    states: JSON.stringify(filter.states?.length ? filter.states : JOB_STATES),
    queues: JSON.stringify(filter.queue === undefined ? known : [filter.queue]),
    schedule: filter.schedule ?? null,
    batch: filter.batch,
    lastId: Math.min(filter.upToId ?? Number.MAX_SAFE_INTEGER, beforeId - 1),
  };
  const search = filter.search?.trim();
  if (!search) return [source, parameters];

  const { operator, pattern } = toPattern(search);
  const id = /^#?\d{1,15}$/.test(search) ? Number(search.replace('#', '')) : null;
  return [
    `${source} AND (id = :id OR name ${operator} OR ${COMMAND} ${operator})`,
    { ...parameters, id, pattern },
  ];
}

/** Newest first. */
export function findJobIds(
  context: QueueContext,
  filter: JobFilter,
  limit: number,
  beforeId?: number,
): number[] {
  const [source, parameters] = toQuery(context, filter, beforeId);
  return context.catalog
    .sql<{ id: number }>(`SELECT id FROM ${source} ORDER BY id DESC LIMIT :limit`)
    .all({ ...parameters, limit })
    .map((row) => row.id);
}

export function countMatches(context: QueueContext, filter: JobFilter): JobCounts {
  const [source, parameters] = toQuery(context, filter);
  if (
    !filter.search?.trim() &&
    !filter.states?.length &&
    (filter.upToId ?? filter.schedule ?? filter.batch) === undefined
  ) {
    return countJobs(context, filter.queue);
  }
  const count = `SELECT state, count(*) AS total FROM ${source} GROUP BY state`;
  return toJobCounts(context.catalog.sql<{ state: JobState; total: number }>(count).all(parameters));
}
