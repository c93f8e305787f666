export const PLANTED_RATE_FAULTS = [
  {
    fault: 'A rate takes a clock that jumps forward for time that has passed',
    breaks: 'no rate is exceeded',
    file: 'timers/certain-time.ts',
    right: 'later.upMs - earlier.upMs - UPTIME_ERROR_MS',
    wrong: 'later.wallAt - earlier.wallAt',
  },
  {
    fault: 'After a reboot, a rate of any length believes the wall clock',
    breaks: 'no rate is exceeded',
    file: 'timers/certain-time.ts',
    right: 'spanMs <= LONGEST_SPAN_BY_UPTIME_MS || ',
    wrong: '',
  },
  {
    fault: 'Removing a queue forgets the starts of its rate',
    breaks: 'no rate is exceeded',
    file: 'queue/store/rates.ts',
    right: 'newest + periodMs <=',
    wrong: 'newest <=',
  },
  {
    fault: 'The runner is not woken when a rate allows the next start',
    breaks: 'a rate strands nothing',
    file: 'queue/claim/rate-limiter.ts',
    right: 'Math.min(...waits, MAX_WAIT_MS)',
    wrong: 'MAX_WAIT_MS',
  },
] as const;
