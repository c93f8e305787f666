import { presentBatch } from './batch-reader.ts';
import { pauseBatch, removeBatch, resumeBatch, retryBatch, stopBatch } from './control.ts';
import { startBatch } from './defining.ts';
import { previewBatch, tryOneFile } from './preview.ts';
import { listStarters } from './starters.ts';
import { requireBatch, selectBatches } from './store.ts';
import { SECOND, UNFINISHED_STATES, type Batch } from '../../contract/index.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import { isOnPath } from '../../platform/programs.ts';
import { readJob } from '../../queue/store/job-reader.ts';
import { toPattern } from '../../queue/store/job-search.ts';
import { pause } from '../../timers/clock.ts';
import { toPage, type ApiContext, type Handlers, type MethodOf } from '../feature.ts';
import { jobHandlers } from '../jobs/jobs-api.ts';

function read({ runtime, demands }: ApiContext, name: string): Batch {
  return presentBatch(runtime.context, requireBatch(runtime.context, name), explainWait(runtime, demands));
}

export const batchHandlers: Handlers<MethodOf<'batches'>> = {
  'batches.list': ({ runtime, demands }, { search = '', cursor = Number.MAX_SAFE_INTEGER, limit }) => {
    const { operator, pattern } = toPattern(search.trim());
    const rows = selectBatches(
      runtime.context,
      `state <> 'trial' AND name ${operator} AND id < ? ORDER BY id DESC LIMIT ?`,
      cursor,
      limit + 1,
      { pattern },
    );
    return toPage(
      rows.map((row) => presentBatch(runtime.context, row, explainWait(runtime, demands))),
      limit,
    );
  },

  'batches.get': (api, { name }) => read(api, name),

  'batches.preview': ({ runtime, home }, { samples, withinMs, ...spec }) =>
    previewBatch(runtime.context, spec, { samples, withinMs, dataFolder: home }),

  'batches.try': async ({ runtime, home, demands }, spec) =>
    readJob(runtime.context, await tryOneFile(runtime.context, spec, home), explainWait(runtime, demands)),

  'batches.start': async (api, spec) => read(api, await startBatch(api.runtime.context, spec, api.home)),

  'batches.scan': async (api, { name }) => {
    const { clock } = api.runtime;
    const until = clock.now() + SECOND;
    const scan = async (): Promise<void> => {
      while ((await api.batches.scanner.step(name)) && clock.now() < until);
    };
    // An engine goes on with a long folder by itself. Without one it would have to be read from its start again.
    await (api.host ? Promise.race([scan(), pause(clock, SECOND / 4)]) : scan());
    return read(api, name);
  },

  'batches.pause': (api, { name }) => {
    pauseBatch(api.runtime.context, name);
    return read(api, name);
  },

  'batches.resume': (api, { name }) => {
    resumeBatch(api.runtime.context, name);
    return read(api, name);
  },

  'batches.cancel': async (api, { name }) => {
    // Paused meanwhile, or each job cancelled would make room for another to start.
    stopBatch(api.runtime.context, name, 'paused');
    await jobHandlers['jobs.cancel'](api, { filter: { batch: name, states: [...UNFINISHED_STATES] } });
    stopBatch(api.runtime.context, name, 'cancelled');
    return read(api, name);
  },

  'batches.retry': async (api, { name }) => {
    const retried = await retryBatch(api.runtime.context, name);
    return { ...read(api, name), retried };
  },

  'batches.remove': async (api, { name }) => {
    const batch = read(api, name);
    await removeBatch(api.runtime.context, name);
    return batch;
  },

  'batches.starters': async ({ runtime, tasks }) => {
    const { PATH } = await tasks.login.read(runtime.clock.now());
    return listStarters((program) => isOnPath(program, PATH));
  },
};
