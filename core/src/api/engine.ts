import { countJobs } from '../queue/backlog.ts';
import { VERSION } from '../os/version.ts';
import type { Handlers } from './context.ts';

export const engineHandlers: Handlers<'status' | 'engine.stop' | 'timers.list'> = {
  status: ({ system, host, home }) => ({
    engine: host && { ...host.info, mode: system.stopping.aborted ? 'stopping' : host.info.mode },
    version: VERSION,
    home,
    catalogBytes: system.catalog.bytes(),
    jobs: countJobs(system.context),
    problem: system.timers.list().find((timer) => timer.failureStreak > 0)?.lastError ?? null,
  }),

  'engine.stop': ({ system, host }, { running }) => {
    const answer = { engine: host?.info ?? null, running: system.runner.runs.length };
    host?.stop(running);
    return answer;
  },

  'timers.list': ({ system }) => system.timers.list(),
};
