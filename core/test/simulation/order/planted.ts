export const PLANTED_ORDER_FAULTS = [
  {
    fault: 'A job goes on when the first of its dependencies has succeeded',
    breaks: 'a job waits for what it names',
    file: 'queue/store/dependents.ts',
    right: 'setWaiting(context, job, waits);',
    wrong: `setWaiting(context, job, waits && row.outcome !== 'succeeded');`,
  },
  {
    fault: 'A cancel stops at the first job of a chain',
    breaks: 'a chain is cancelled and comes back',
    file: 'queue/store/dependents.ts',
    right: 'updateDependents(context, id);\n}\n\nfunction reviewCancelled',
    wrong: '}\n\nfunction reviewCancelled',
  },
  {
    fault: 'A retry also brings back what the user cancelled',
    breaks: 'a chain is cancelled and comes back',
    file: 'queue/store/dependents.ts',
    right: ' && findCancelCause(context, id))',
    wrong: ' && !findBroken(context, id) || findCancelCause(context, id))',
  },
  {
    fault: 'Pruning removes a job that a retry could bring back',
    breaks: 'pruning breaks no chain',
    file: 'queue/store/prune.ts',
    right: 'canComeBack(context, job.id)',
    wrong: 'false',
  },
  {
    fault: 'The fast path for plain successes lets no job go on',
    breaks: 'all work ends',
    file: 'queue/run/settle.ts',
    right: 'awaited.all(at, ids)) updateDependents(context, id);',
    wrong: 'awaited.all(at, ids));',
  },
] as const;
