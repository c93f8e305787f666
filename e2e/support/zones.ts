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
