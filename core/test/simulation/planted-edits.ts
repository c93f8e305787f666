export const PLANTED_EDIT_FAULTS = [
  {
    fault: 'An edit is accepted for a job that has started',
    breaks: 'a change reaches the work that waits',
    file: 'features/jobs/editing/edit-job.ts',
    right: `if (state === 'pending') return null;`,
    wrong: `if (state === 'pending' || state === 'running') return null;`,
  },
  {
    fault: 'A copy or an edit loses the locks that it does not name',
    breaks: 'no lock is held twice',
    file: 'features/jobs/editing/stored-spec.ts',
    right: 'lock: locks,',
    wrong: '',
  },
  {
    fault: 'A debounced job keeps its earlier start',
    breaks: 'no job starts early',
    file: 'queue/store/merge.ts',
    right: `decision.type === 'debounce'`,
    wrong: 'false',
  },
  {
    fault: 'The merge skip overlooks a job that is running',
    breaks: 'no job runs twice at once',
    file: 'queue/store/merge.ts',
    right: `state IN ('running', 'delegated')`,
    wrong: `state IN ('delegated')`,
  },
  {
    fault: 'The job that replaces a run starts before that has ended',
    breaks: 'schedules keep their policies',
    file: 'features/schedules/firings.ts',
    right: `overlapOf(context, schedule) === 'allow'`,
    wrong: `['allow', 'replace'].includes(overlapOf(context, schedule))`,
  },
] as const;
