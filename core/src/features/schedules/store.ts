import { Catalog } from '../../catalog/catalog.ts';
import {
  didYouMean,
  LullError,
  SCHEDULE_DEFAULTS,
  tryOr,
  type Overlap,
  type ScheduleSettings,
  type ScheduleState,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { JobTemplate } from '../../queue/job-template.ts';
import { NO_HOURS } from '../../queue/queue-row.ts';
import { findQueue } from '../../queue/store/queues.ts';
import type { CatchUpPolicy } from './plan.ts';
import { timingsOf } from './timings/stored.ts';

export interface ScheduleRow {
  id: number;
  name: string;
  /** Its first timing as text. The others are in its settings. */
  expression: string;
  /** The origin of a timing that is a fixed grid. */
  anchor: number;
  state: ScheduleState;
  source: string | null;
  queue: string;
  settings: ScheduleSettings;
  /** JSON of a `JobTemplate`, and of its `DiskFacts`. */
  job: string;
  diskFacts: string;
  spec: string | null;
  summary: string;
  /** The first occurrence of its calendars that is not accounted for. */
  nextAt: number | null;
  /** When its `since` timings are due. Null without one, and while its work is unfinished. */
  sinceAt: number | null;
  /** When its work last ended, and last ended well, whatever asked for it. For a batch, that is the end of a pass. */
  endedAt: number | null;
  succeededAt: number | null;
  /** Its job that has begun a pass which has not ended. */
  passJob: number | null;
  zone: string;
  accountedAt: number;
  accountedBoot: string;
  timedSince: number;
  watchedSince: number;
  /** Null unless a user paused it. */
  pausedAt: number | null;
  /** Jobs up to this id that have its name were added by a removed schedule. */
  jobsAfter: number;
  prunedThrough: number | null;
  fired: number;
  missed: number;
  lastFiredAt: number | null;
  lastSuccessAt: number | null;
  lastError: string | null;
  errorCount: number;
}

const SELECT = `
  SELECT id, name, cron AS expression, coalesce(anchor, added_at) AS anchor, state, source, queue, settings, job, disk_facts AS diskFacts, spec, summary,
         next_at AS nextAt, since_at AS sinceAt, ended_at AS endedAt, succeeded_at AS succeededAt, pass_job AS passJob, zone,
         accounted_at AS accountedAt, accounted_boot AS accountedBoot, timed_since AS timedSince,
         watched_since AS watchedSince, paused_at AS pausedAt, jobs_after AS jobsAfter,
         pruned_through AS prunedThrough, fired, missed,
         last_fired_at AS lastFiredAt, last_success_at AS lastSuccessAt, last_error AS lastError,
         error_count AS errorCount
  FROM schedules`;

/** `clause` is what follows WHERE. */
export function selectSchedules(
  { catalog }: QueueContext,
  clause: string,
  ...parameters: unknown[]
): ScheduleRow[] {
  return catalog
    .sql<Omit<ScheduleRow, 'settings'> & { settings: string }>(`${SELECT} WHERE ${clause}`)
    .all(...parameters)
    .map((row) => ({ ...row, settings: JSON.parse(row.settings) as ScheduleSettings }));
}

export function findSchedule(context: QueueContext, name: string): ScheduleRow | undefined {
  return selectSchedules(context, 'name = ?', name)[0];
}

/** Null if the job has no schedule, or if that was removed, even when another has its name now. */
export function scheduleIdOf(
  { catalog }: QueueContext,
  { id, schedule }: { id: number; schedule: string | null },
): number | null {
  if (schedule === null) return null;
  return catalog.number('SELECT id AS value FROM schedules WHERE name = ? AND jobs_after < ?', schedule, id);
}

/** Null if it follows the machine's zone. */
export function ownZoneOf({ catalog }: QueueContext, id: number): string | null {
  const select = `SELECT iif(json_valid(settings), settings ->> 'tz', NULL) FROM schedules WHERE id = ?`;
  return catalog.sql<string | null>(select).pluck().get(id) ?? null;
}

export function requireSchedule(context: QueueContext, name: string): ScheduleRow {
  const row = findSchedule(context, name);
  if (row) return row;
  const names = context.catalog.sql<string>('SELECT name FROM schedules').pluck().all();
  throw new LullError(
    'not-found',
    `There is no schedule named "${name}".`,
    `${didYouMean(name, names)}To list them: lull schedule list`,
  );
}

const SAVE = `
  UPDATE schedules SET cron = :expression, state = :state, queue = :queue, settings = :settings, job = :job, disk_facts = :diskFacts,
                       spec = :spec, summary = :summary, next_at = :nextAt, zone = :zone, accounted_at = :accountedAt,
                       accounted_boot = :accountedBoot, timed_since = :timedSince, watched_since = :watchedSince,
                       anchor = :anchor, paused_at = :pausedAt, last_error = :lastError
  WHERE id = :id`;

/** Writes a schedule's definition and next time. Firings and misses update its totals. */
export function saveSchedule({ catalog }: QueueContext, row: ScheduleRow): void {
  catalog.sql(SAVE).run({ ...row, settings: JSON.stringify(row.settings) });
  catalog.mark('schedules');
}

export function policyOf(settings: ScheduleSettings): CatchUpPolicy {
  return {
    catchUp: settings.catchUp ?? SCHEDULE_DEFAULTS.catchUp,
    windowMs: settings.windowMs ?? SCHEDULE_DEFAULTS.windowMs,
    catchUpMax: settings.catchUpMax ?? SCHEDULE_DEFAULTS.catchUpMax,
  };
}

/** A schedule whose job cannot be read must still be listed. The error is reported when it fires. */
export function mayWait(job: string): boolean {
  return tryOr(() => {
    const { needs, locks = [] } = JSON.parse(job) as JobTemplate;
    return needs.length + locks.length > 0;
  }, false);
}

/** On a queue that does not always run, or while a need or a lock is awaited, runs would pile up unless they were skipped. */
export function overlapOf(
  context: QueueContext,
  timed: Pick<ScheduleRow, 'expression' | 'settings' | 'queue'> & {
    job?: string;
    hasNeedOrLock?: boolean | undefined;
  },
): Overlap {
  const { settings, queue, job } = timed;
  // A run that waited for its turn would start the moment that the one before it succeeded.
  if (settings.minGapMs) return 'skip';
  if (settings.overlap) return settings.overlap;
  if (settings.catchUp === 'all') return 'queue';
  if (timed.hasNeedOrLock || (job && mayWait(job)) || timingsOf(timed).some(({ since, on }) => since ?? on))
    return 'skip';
  const rules = findQueue(context, queue);
  return rules?.when === 'always' && rules.hours === NO_HOURS ? 'allow' : 'skip';
}

export function setScheduleSource({ catalog }: QueueContext, id: number, source: string): void {
  catalog.sql('UPDATE schedules SET source = ? WHERE id = ?').run(source, id);
}

/** For a restored catalog. Returns the names of those that were active. */
export function pauseAllSchedules(catalog: Catalog): string[] {
  const pause = `UPDATE schedules SET state = 'paused', next_at = NULL WHERE state = 'active' RETURNING name`;
  return catalog.sql<string>(pause).pluck().all();
}
