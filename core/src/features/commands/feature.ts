import type { Policy } from '../../queue/context.ts';
import type { Feature } from '../feature.ts';
import { BuiltInTasks } from './built-in-tasks.ts';

export const commandsFeature = {
  setUp(runtime): Policy {
    const tasks = runtime.get(BuiltInTasks);
    tasks.addHandlers();
    return {
      recover: () => tasks.stagingSweep.recover(),
      whyRunWaits: (runId) =>
        tasks.login.holds(runId) ? { reason: 'profile', words: 'the login profile to be read' } : undefined,
    };
  },
  start: (runtime) => runtime.get(BuiltInTasks).outputCap.start(),
  api: {
    'profile.get': async (runtime) => (await runtime.get(BuiltInTasks).login.current()).profile,
    'profile.reload': async (runtime) => (await runtime.get(BuiltInTasks).login.reload()).profile,
  },
} satisfies Feature;
