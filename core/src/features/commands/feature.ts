import type { Feature } from '../feature.ts';
import { BuiltInTasks } from './built-in-tasks.ts';

export const commandsFeature = {
  setUp: (runtime) => runtime.get(BuiltInTasks).addHandlers(),
  start: (runtime) => runtime.get(BuiltInTasks).outputCap.start(),
  api: {
    'profile.get': async (runtime) => (await runtime.get(BuiltInTasks).login.current()).profile,
    'profile.reload': async (runtime) => (await runtime.get(BuiltInTasks).login.reload()).profile,
  },
} satisfies Feature;
