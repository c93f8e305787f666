import { setImmediate as nextTurn } from 'node:timers/promises';
import type { TurnAction, TurnedJob } from '../../contract/index.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import { changeTurns } from '../../queue/runtime/job-turns.ts';
import { readJob } from '../../queue/store/job-reader.ts';
import type { ApiHandlers, OwnerRuntime } from '../feature.ts';
import { findExpectedWait } from '../needs/expected-wait.ts';
import { withLiveState } from './live-state.ts';

const handle =
  (action: TurnAction) =>
  async (runtime: OwnerRuntime, { ids }: { ids: number[] }): Promise<TurnedJob[]> => {
    const changed = changeTurns(runtime, action, ids);
    // The runner's step comes first, so that a job which could start is reported as running.
    await nextTurn();
    const explain = explainWait(runtime);
    const jobs = [...new Set(ids)].map((id) => withLiveState(runtime, readJob(runtime.context, id, explain)));
    const turned: TurnedJob[] = [];
    for (const job of jobs)
      turned.push({
        ...job,
        changed: changed.includes(job.id),
        expectedWait: await findExpectedWait(runtime, job),
      });
    return turned;
  };

export const turnHandlers: ApiHandlers<`jobs.${TurnAction}`> = {
  'jobs.front': handle('front'),
  'jobs.start': handle('start'),
  'jobs.pause': handle('pause'),
  'jobs.resume': handle('resume'),
};
