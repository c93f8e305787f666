export const PLANTED_REHEARSAL_FAULTS = [
  {
    fault: 'A rehearsal catches up without the window',
    breaks: 'a rehearsal matches the ledger',
    file: 'features/rehearsal/play.ts',
    right: 'planCatchUp(calendar, policy,',
    wrong: 'planCatchUp(calendar, { ...policy, windowMs: Infinity },',
  },
  {
    fault: "The machine's week loses a wake that is shorter than a step",
    breaks: 'a rehearsal matches the ledger',
    file: 'features/week/steps.ts',
    right: 'stepAt(from) + 1',
    wrong: 'stepAt(from)',
  },
] as const;
