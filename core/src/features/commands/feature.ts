import type { Feature } from '../feature.ts';
import { BuiltInTasks } from './built-in-tasks.ts';

export const commandsFeature = {
  setUp: (runtime) => runtime.get(BuiltInTasks).addHandlers(),
  start: (runtime) => runtime.get(BuiltInTasks).outputCap.start(),
} satisfies Feature;
