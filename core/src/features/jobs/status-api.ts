import { countJobs } from '../../queue/store/backlog.ts';
import { VERSION } from '../../platform/version.ts';
import type { Handlers } from '../feature.ts';

export const engineHandlers: Handlers<'status' | 'engine.stop' | 'timers.list'> = {
  status: ({ runtime, host, home }) => ({
    engine: host && { ...host.info, mode: runtime.stopping.aborted ? 'stopping' : host.info.mode },
    version: VERSION,
    home,
    catalogBytes: runtime.catalog.bytes(),
    jobs: countJobs(runtime.context),
    problem: runtime.timers.list().find((timer) => timer.failureStreak > 0)?.lastError ?? null,
  }),

  'engine.stop': ({ runtime, host }, { running }) => {
    const answer = { engine: host?.info ?? null, running: runtime.runner.runs.length };
    host?.stop(running);
    return answer;
  },

  'timers.list': ({ runtime }) => runtime.timers.list(),
};
