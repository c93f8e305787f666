import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Statement } from 'better-sqlite3';
import {
  JOB_STATES,
  statesCountedAs,
  type JobCounts,
  type JobFilter,
  type JobState,
  type JobTally,
  type TallyState,
} from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import { RESULT, SHOWN_STATE, storedStates } from '../job-state.ts';
import { countJobs, toJobCounts } from './backlog.ts';
import { requireQueue } from './queues.ts';
import { TALLY_STATE, tallyParameters, tallyQueue, WAITS_PAUSED } from './tally.ts';

const COMMAND = `iif(json_valid(payload), coalesce(payload ->> 'command', payload ->> 'url'), NULL)`;

// A step's failure is its workflow's. A backfill of an earlier time does not make up for a failure.
const UNRESOLVED = `
  state = 'failed' AND dismissed = 0 AND replaced = 0 AND (workflow_id IS NULL OR kind = 'workflow')
  AND NOT EXISTS (
    SELECT 1 FROM jobs AS later INDEXED BY jobs_by_schedule
    WHERE later.schedule = jobs.schedule AND later.id > jobs.id
      AND coalesce(later.scheduled_for >= jobs.scheduled_for, true)
      AND later.state IN ('pending', 'delegated', 'running', 'succeeded', 'failed'))`;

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

/** Selects the matching jobs among the ids above `:after` and up to `:upTo`. */
interface Query {
  source: string;
  parameters: object;
  /** How many ids to scan in one turn of the event loop. */
  idsPerTurn: number;
  /** No job up to this id matches. */
  afterId: number;
}

/** Listing every state and queue lets SQLite scan each pair from its newest job and stop early. */
function toQuery(context: QueueContext, filter: JobFilter): Query {
  const { queue, schedule, batch, countedAs, ids, exceptIds } = filter;
  const known = context.catalog
    .sql<{ queue: string }>('SELECT DISTINCT queue FROM job_counts WHERE total > 0')
    .all()
    .map((row) => row.queue);
  if (queue !== undefined && !known.includes(queue)) requireQueue(context, queue);

  const ofBatch = filter.current ? 'jobs_current_by_batch' : 'jobs_by_batch';
  const index = batch !== undefined ? ofBatch : schedule !== undefined ? 'jobs_by_schedule' : 'jobs_by_state';
  const search = filter.search?.trim() ?? '';
  const { operator, pattern } = toPattern(search);
  // Matching the raw payload first is cheaper than parsing it. That is only valid if JSON does not escape the text.
  const inPayload = JSON.stringify(search) === `"${search}"` ? `payload ${operator} AND ` : '';
  const asked = filter.states?.length ? filter.states : JOB_STATES;
  const states = countedAs ? statesCountedAs(countedAs).filter((state) => asked.includes(state)) : asked;
  const isSplit = countedAs !== undefined && statesCountedAs(countedAs).includes('running');
  const conditions = [
    'state IN (SELECT value FROM json_each(:states)) AND id > :after AND id <= :upTo',
    (queue !== undefined || index === 'jobs_by_state') && 'queue IN (SELECT value FROM json_each(:queues))',
    filter.afterId !== undefined && 'id > :afterId',
    batch !== undefined && `batch = :batch${filter.current ? ' AND replaced = 0' : ''}`,
    schedule !== undefined && 'schedule = :schedule',
    filter.result !== undefined && `${RESULT} = :result`,
    filter.since !== undefined && `(created_at >= :since OR finished_at >= :since OR state = 'running')`,
    filter.endedBy !== undefined && 'coalesce(finished_at, 0) <= :endedBy',
    ids && 'id IN (SELECT value FROM json_each(:ids))',
    exceptIds && 'id NOT IN (SELECT value FROM json_each(:exceptIds))',
    isSplit && `${TALLY_STATE} = :countedAs`,
    filter.unresolved && UNRESOLVED,
    search !== '' && `(id = :id OR name ${operator} OR ${inPayload}${COMMAND} ${operator})`,
  ].filter(Boolean);
  // A search of all jobs reads every row, which is quickest in the table's own order.
  const readsAll = search !== '' && index === 'jobs_by_state' && states === JOB_STATES;
  return {
    source: `jobs ${readsAll || ids ? 'NOT INDEXED' : `INDEXED BY ${index}`} WHERE ${conditions.join(' AND ')}`,
    parameters: {
      states: storedStates(states),
      ...(isSplit && { countedAs, ...tallyParameters(context) }),
      ids: ids && JSON.stringify(ids),
      exceptIds: exceptIds && JSON.stringify(exceptIds),
      endedBy: filter.endedBy && Date.parse(filter.endedBy),
      queues: JSON.stringify(queue === undefined ? known : [queue]),
      id: /^#?\d{1,15}$/.test(search) ? Number(search.replace('#', '')) : null,
      schedule,
      batch,
      pattern,
      afterId: filter.afterId,
      result: filter.result,
      since: filter.since && Date.parse(filter.since),
    },
    afterId: filter.afterId ?? 0,
    // With a third condition the index no longer covers the query, so each id costs more.
    idsPerTurn: ids ? Number.MAX_SAFE_INTEGER : conditions.length > 2 ? 10_000 : 100_000,
  };
}

function newestId({ catalog }: QueueContext, upTo = Number.MAX_SAFE_INTEGER): number | null {
  return catalog.number('SELECT max(id) AS value FROM jobs WHERE id <= ?', upTo);
}

/** Yields the query's parameters for each range of ids, newest first, and lets other work run between ranges. */
async function* idRanges(context: QueueContext, query: Query, from?: number): AsyncGenerator<object> {
  for (let upTo = newestId(context, from); upTo !== null && upTo > query.afterId;) {
    yield { ...query.parameters, after: upTo - query.idsPerTurn, upTo };
    upTo = newestId(context, upTo - query.idsPerTurn);
    if (upTo !== null) await nextTurn();
  }
}

/** Newest first. */
export async function findJobIds(
  context: QueueContext,
  filter: JobFilter,
  limit: number,
  beforeId = Number.MAX_SAFE_INTEGER,
): Promise<number[]> {
  const query = toQuery(context, filter);
  const find = context.catalog.sql<{ id: number }>(
    `SELECT id FROM ${query.source} ORDER BY id DESC LIMIT :limit`,
  );
  const ids: number[] = [];
  for await (const range of idRanges(context, query, Math.min(filter.upToId ?? Infinity, beforeId - 1))) {
    ids.push(...find.all({ ...range, limit: limit - ids.length }).map(({ id }) => id));
    if (ids.length === limit) break;
  }
  return ids;
}

/** Whether the stored counts of the queues can answer, less the jobs above `upToId`. */
function isOfWholeQueues({
  queue: _queue,
  states: _states,
  upToId: _upToId,
  current: _current,
  search,
  unresolved,
  ...rest
}: JobFilter): boolean {
  return !search?.trim() && !unresolved && Object.values(rest).every((value) => value === undefined);
}

function countByState(
  { catalog }: QueueContext,
  { source }: Query,
): Statement<unknown[], { state: JobState; total: number }> {
  return catalog.sql(`SELECT ${SHOWN_STATE} AS state, count(*) AS total FROM ${source} GROUP BY jobs.state`);
}

export async function countMatches(context: QueueContext, filter: JobFilter): Promise<JobCounts> {
  const query = toQuery(context, filter);
  const count = countByState(context, query);
  const newest = newestId(context) ?? 0;
  const { upToId = newest, states = [] } = filter;

  if (isOfWholeQueues(filter) && newest - upToId <= query.idsPerTurn) {
    const counts = countJobs(context, filter.queue);
    for (const { state, total } of count.all({ ...query.parameters, after: upToId, upTo: newest }))
      counts[state] -= total;
    for (const state of JOB_STATES) if (states.length > 0 && !states.includes(state)) counts[state] = 0;
    return counts;
  }
  const counts = toJobCounts([]);
  for await (const range of idRanges(context, query, upToId))
    for (const { state, total } of count.all(range)) counts[state] += total;
  return counts;
}

export async function tallyMatches(context: QueueContext, filter: JobFilter): Promise<JobTally> {
  const query = toQuery(context, filter);
  if (isOfWholeQueues(filter) && !filter.states?.length && filter.upToId === undefined)
    return tallyQueue(context, filter.queue);
  // Grouping every job by its tally state would sort them all. Only these two kinds can differ from their state.
  const moved = [WAITS_PAUSED, `jobs.state = 'running'`].map((which) =>
    context.catalog.sql<{ state: JobState; countedAs: TallyState; total: number }>(
      `SELECT jobs.state, ${TALLY_STATE} AS countedAs, count(*) AS total FROM ${query.source} AND ${which} GROUP BY 2`,
    ),
  );
  const tally = { pending: 0, running: 0, paused: 0, succeeded: 0, failed: 0, cancelled: 0 };
  for await (const range of idRanges(context, query, filter.upToId)) {
    for (const { state, total } of countByState(context, query).all(range)) tally[state] += total;
    const parameters = { ...range, ...tallyParameters(context) };
    for (const { state, countedAs, total } of moved.flatMap((count) => count.all(parameters))) {
      tally[state] -= total;
      tally[countedAs] += total;
    }
  }
  return tally;
}
