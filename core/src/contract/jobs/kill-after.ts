/** The wait between TERM and KILL, for a job that sets none. */
export const KILL_AFTER_MS = 5000;
