import { listHungMounts } from '../../platform/user-files/hung-mounts.ts';
import { VERSION } from '../../platform/version.ts';
import { countJobs } from '../../queue/store/backlog.ts';
import type { ApiHandlers } from '../feature.ts';

export const statusHandlers: ApiHandlers<'status' | 'engine.stop' | 'timers.list'> = {
  status: ({ catalog, context, timers, stopping, machine, owner: { host, home } }) => {
    const failing = timers.list().find((timer) => timer.failureStreak > 0);
    return {
      engine: host && { ...host.info, mode: stopping.aborted ? 'stopping' : host.info.mode },
      version: VERSION,
      home,
      zone: machine.zone(),
      catalogBytes: catalog.bytes(),
      jobs: countJobs(context),
      problem: failing?.lastError ?? null,
      problemCode: failing?.lastErrorCode ?? null,
      hungMounts: listHungMounts(),
    };
  },

  'engine.stop': ({ runner, owner: { host } }, { running }) => {
    const result = { engine: host?.info ?? null, running: runner.runs.length };
    host?.stop(running);
    return result;
  },

  'timers.list': ({ timers }) => timers.list(),
};
