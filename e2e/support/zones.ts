import { formatClock, MINUTE } from '../../core/src/contract/index.ts';

/**
 * The time zones of every test, so that none passes only because two of them agree. The page is 23½ hours behind the
 * engine, so their dates differ nearly all day. Only the schedules' zone changes its clocks.
 */
export const ZONES = {
  page: 'Pacific/Marquesas',
  /** The CLI is in this zone too, and so is the test's own process. */
  engine: 'Pacific/Kiritimati',
  schedule: 'America/St_Johns',
};

/** An hourly timing that was last due half an hour ago in the schedules' zone, so that no occurrence falls within a test. */
export const hourly = (): string =>
  `${Number(formatClock(Date.now() - 30 * MINUTE, ZONES.schedule).slice(3, 5))} * * * *`;
