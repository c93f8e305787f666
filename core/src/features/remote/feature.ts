import type { Policy } from '../../queue/context.ts';
import type { Feature } from '../feature.ts';
import { Remotes } from './remotes.ts';

export const remoteFeature = {
  setUp: (runtime): Policy => ({
    remoteState: (route) => runtime.get(Remotes).stateOf(route),
    whyNoWorkerTakes: (route, jobId) => runtime.get(Remotes).waitForNewerWorker(route, jobId),
  }),
  start: (runtime) => runtime.get(Remotes).start(),
  api: { 'remotes.list': (runtime) => runtime.get(Remotes).list() },
} satisfies Feature;
