import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import type { Feature } from '../feature.ts';
import { requireNamedSources } from '../jobs/named-sources.ts';
import { searchOutput } from './search-output.ts';

/** Searches the output of all runs. It keeps no index: output is capped, and an index would outlast its removal. */
export const searchFeature = {
  api: {
    'output.search': async (runtime, query) => {
      await requireNamedSources(runtime.context, query);
      return searchOutput(runtime.context, runtime.get(BuiltInTasks).files, query);
    },
  },
} satisfies Feature;
