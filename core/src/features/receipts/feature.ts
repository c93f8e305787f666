import type { Feature } from '../feature.ts';
import { listLateRuns } from './late-runs.ts';
import { pruneWaitSpans } from './prune.ts';
import { readReceipt } from './read-receipt.ts';
import { WaitRecorder } from './wait-recorder.ts';

export const receiptsFeature = {
  start: (runtime) => runtime.get(WaitRecorder).start(),
  prune: ({ catalog, clock, stopping }) => pruneWaitSpans(catalog, clock.now(), stopping),
  api: {
    'receipts.get': (runtime, { id }) => readReceipt(runtime, id),
    'receipts.late': (runtime, { limit }) => listLateRuns(runtime, limit),
  },
} satisfies Feature;
