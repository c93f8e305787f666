import { presentBatch } from '../batches/batch-reader.ts';
import { pauseBatch, removeBatch, resumeBatch, retryBatch, stopBatch } from '../batches/control.ts';
import { startBatch } from '../batches/defining.ts';
import { previewBatch, tryOneFile } from '../batches/preview.ts';
import { listStarters } from '../batches/starters.ts';
import { requireBatch, selectBatches } from '../batches/store.ts';
import { SECOND, type Batch } from '../contract/index.ts';
import { explainWait } from '../engine/waiting.ts';
import { isOnPath } from '../os/programs.ts';
import { readJob } from '../queue/job-reader.ts';
import { toPattern } from '../queue/job-search.ts';
import { pause } from '../timers/clock.ts';
import { toPage, type ApiContext, type Handlers, type MethodOf } from './context.ts';
import { jobHandlers } from './jobs.ts';

function read({ system, demands }: ApiContext, name: string): Batch {
  return presentBatch(system.context, requireBatch(system.context, name), explainWait(system, demands));
}

export const batchHandlers: Handlers<MethodOf<'batches'>> = {
  'batches.list': ({ system, demands }, { search = '', cursor = Number.MAX_SAFE_INTEGER, limit }) => {
    const { operator, pattern } = toPattern(search.trim());
    const rows = selectBatches(
      system.context,
      `state <> 'trial' AND name ${operator} AND id < ? ORDER BY id DESC LIMIT ?`,
      cursor,
      limit + 1,
      { pattern },
    );
    return toPage(
      rows.map((row) => presentBatch(system.context, row, explainWait(system, demands))),
      limit,
    );
  },

  'batches.get': (api, { name }) => read(api, name),

  'batches.preview': ({ system, home }, { samples, withinMs, ...spec }) =>
    previewBatch(system.context, spec, { samples, withinMs, dataFolder: home }),

  'batches.try': async ({ system, home, demands }, spec) =>
    readJob(system.context, await tryOneFile(system.context, spec, home), explainWait(system, demands)),

  'batches.start': async (api, spec) => read(api, await startBatch(api.system.context, spec, api.home)),

  'batches.scan': async (api, { name }) => {
    const { clock } = api.system;
    const until = clock.now() + SECOND;
    const scan = async (): Promise<void> => {
      while ((await api.batches.scanner.step(name)) && clock.now() < until);
    };
    // An engine goes on with a long folder by itself. Without one it would have to be read from its start again.
    await (api.host ? Promise.race([scan(), pause(clock, SECOND / 4)]) : scan());
    return read(api, name);
  },

  'batches.pause': (api, { name }) => {
    pauseBatch(api.system.context, name);
    return read(api, name);
  },

  'batches.resume': (api, { name }) => {
    resumeBatch(api.system.context, name);
    return read(api, name);
  },

  'batches.cancel': async (api, { name }) => {
    // Paused meanwhile, or each job cancelled would make room for another to start.
    stopBatch(api.system.context, name, 'paused');
    await jobHandlers['jobs.cancel'](api, { filter: { batch: name, states: ['pending', 'running'] } });
    stopBatch(api.system.context, name, 'cancelled');
    return read(api, name);
  },

  'batches.retry': async (api, { name }) => {
    const retried = await retryBatch(api.system.context, name);
    return { ...read(api, name), retried };
  },

  'batches.remove': async (api, { name }) => {
    const batch = read(api, name);
    await removeBatch(api.system.context, name);
    return batch;
  },

  'batches.starters': async ({ system, tasks }) => {
    const { PATH } = await tasks.login.read(system.clock.now());
    return listStarters((program) => isOnPath(program, PATH));
  },
};
