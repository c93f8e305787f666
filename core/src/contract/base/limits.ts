/** Every limit that a user can reach. A test keeps the table in docs/guarantees.md equal to these. */
export const LIMITS = {
  /** The length of a payload or carry as JSON. JSON can need six characters for one byte of a carry file. */
  payloadLength: 8_000_000,
  carryFileBytes: 1_000_000,
  /** A step's result, or a signal's data. */
  resultLength: 1_000_000,

  nameLength: 64,
  kindLength: 100,
  jobNameLength: 200,
  keyLength: 10_000,
  /** A run's reason, or a progress note. */
  reasonLength: 4000,

  fileBytes: 1_000_000,
  /** The length of a file after its aliases, variables and referenced files are expanded. */
  expandedLength: 8_000_000,
  /** Keys and values. Each costs far more memory than its few bytes of text. */
  values: 100_000,
  nesting: 100,
  requestBytes: 16_000_000,
  idempotencyKeyLength: 200,
  /** The reply that is kept for an idempotency key, compressed. */
  keptReplyBytes: 64_000,

  crontabLines: 5000,
  cronLength: 1000,
  /** Of one schedule, besides its first. */
  otherTimings: 10,
  steps: 1000,
  stepNesting: 10,
  needs: 20,
  needLength: 10_000,
  expectations: 20,
  expectationLength: 10_000,
  /** In one list of a job. */
  exitCodes: 256,
  locks: 20,
  lockLength: 500,
  dependencies: 1000,
  /** The jobs that a filter names by id, or leaves out. */
  selectedIds: 50_000,
  /** Of a batch's list, with the empty and the repeated ones. */
  listLines: 1_000_000,
  lineLength: 8000,
  listBytes: 200_000_000,
  patterns: 100,
  patternLength: 1000,
  attempts: 10_000,
  slots: 1000,
  /** The starts in one period of a queue's rate. */
  rateStarts: 100_000,
  /** The ranges of a queue's hours. */
  hours: 50,
  cpuPercent: 100_000,
  ahead: 100_000,
  catchUpRuns: 1000,
  backfillRuns: 10_000,
  /** Of one schedule: its latest runs, and its latest days that had a run. */
  historyRuns: 100,
  historyDays: 400,
  /** The schedules that one action names. */
  bulkSchedules: 10_000,
  durationDays: 36_500,

  /** The output that is kept of one run. */
  runOutputBytes: 10_000_000,
  /** The engine's log, with its rotated file. */
  logBytes: 2_000_000,
} as const;
