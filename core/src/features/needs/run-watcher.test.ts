import { expect, test } from 'vitest';
import type { QueueContext } from '../../queue/context.ts';
import { encodeGate } from '../../queue/gate.ts';
import type { StoredEnding } from '../../queue/outcome.ts';
import type { ActiveRun } from '../../queue/run/active-run.ts';
import { createTestClock } from '../../timers/test-clock.ts';
import { RunWatcher } from './run-watcher.ts';

test.each<[StoredEnding, StoredEnding['type']]>([
  [{ type: 'retry', cause: { code: 'flush' } }, 'interrupted'],
  [{ type: 'abandon', cause: { code: 'no-folder' } }, 'interrupted'],
  [{ type: 'abandon', cause: { code: 'survivors' } }, 'abandon'],
  [{ type: 'lost', reason: 'Its keeper ended' }, 'lost'],
  [{ type: 'done' }, 'done'],
])('a run that ends as %j while its path is away is settled as %s', async (ending, type) => {
  const parts = { context: {} as QueueContext, clock: createTestClock(), lookIn: () => {} };
  const gate = encodeGate({ needs: [{ type: 'path', path: '/drive', during: true }] });
  const run = { claim: { jobId: 1, gate } } as ActiveRun;
  new RunWatcher({ ...parts, probe: () => ({ met: false }) }).watch(run, false);
  expect((await run.reviewEnding?.(ending))?.type).toBe(type);
});
