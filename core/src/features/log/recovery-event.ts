import {
  describeRecovery,
  describeRecoveryCause,
  formatCount,
  formatDuration,
  formatZonedTime,
  MINUTE,
  SECOND,
  toIso,
  type Recovery,
} from '../../contract/index.ts';
import { listRecoveryItems, readRecovery } from '../../queue/store/recovery-log.ts';
import type { FeatureRuntime } from '../feature.ts';
import { Presence, type Gap } from '../presence/presence.ts';
import type { LogEvent } from './engine-log.ts';
import { scrub } from './scrub.ts';

const LISTED_JOBS = 10;
const KEEPER = 'The keeper is the process that runs commands.';

/** The time between a crashed engine's last heartbeat and this start. Null if it was not an engine that crashed. */
function findDowntime(runtime: FeatureRuntime, { at, cause, afterCrash }: Recovery): Gap | null {
  if (!afterCrash || cause !== 'start') return null;
  // This engine's first heartbeat, which ends the gap, may have come just before the recovery.
  const gap = runtime
    .get(Presence)
    .gaps(Date.parse(at) - MINUTE, Infinity)
    .at(-1);
  return gap?.cause === 'crashed' ? gap : null;
}

function describeDowntime({ from, to }: Gap): string {
  const length = formatDuration(Math.ceil((to - from) / SECOND) * SECOND);
  return `The engine was last seen at ${formatZonedTime(from)}, and was down for up to ${length}.`;
}

function describeJobs(label: string, ids: string | null, count: number): string | null {
  const more = count > LISTED_JOBS ? ` and ${formatCount(count - LISTED_JOBS)} more` : '';
  return ids && `${label} ${count === 1 ? 'job' : 'jobs'}: ${ids}${more}.`;
}

/** Null for a recovery that found nothing. */
export function describeEndedRecovery(runtime: FeatureRuntime, id: number): LogEvent | null {
  const recovery = readRecovery(runtime.context, id);
  const { cause, afterCrash, adopted, reclaimed, reaped, timers, error } = recovery;
  const found = adopted + reclaimed + reaped + timers.due + timers.rearmed + timers.orphans;
  if (found === 0 && !afterCrash && error === null) return null;

  const listIds = (action: 'adopted' | 'reclaimed'): string | null =>
    listRecoveryItems(runtime.context, id, { action, limit: LISTED_JOBS })
      .map(({ jobId }) => jobId)
      .join(', ') || null;
  const [adoptedJobs, reclaimedJobs] = [listIds('adopted'), listIds('reclaimed')];
  const down = findDowntime(runtime, recovery);
  const done = describeRecovery({ ...recovery, error: error && scrub(error) });
  const sentences = [
    `${describeRecoveryCause(recovery)}: ${done.charAt(0).toLowerCase()}${done.slice(1)}`,
    down && describeDowntime(down),
    describeJobs('Adopted', adoptedJobs, adopted),
    describeJobs('Reclaimed', reclaimedJobs, reclaimed),
    cause === 'keeper' && KEEPER,
  ];
  return {
    level: error !== null || afterCrash ? 'error' : reclaimed > 0 ? 'warning' : 'info',
    event: 'recovery.ended',
    message: sentences.filter(Boolean).join(' '),
    fields: {
      recovery: id,
      cause,
      afterCrash,
      lastSeen: down && toIso(down.from),
      downMs: down && down.to - down.from,
      adopted,
      adoptedJobs,
      reclaimed,
      reclaimedJobs,
      reaped,
      timersFired: timers.fired,
    },
    subject: cause,
  };
}
