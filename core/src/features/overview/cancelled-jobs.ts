import { plural, type Attention } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { countCancels, describeCause } from '../../queue/store/dependency-cancels.ts';

/** One item for all the jobs that Lull has cancelled for a dependency, however many and for whatever causes. */
export function* ofCancelledJobs(context: QueueContext): Generator<Attention> {
  const causes = countCancels(context);
  const [latest] = causes;
  if (!latest) return;
  const total = causes.reduce((sum, cause) => sum + cause.total, 0);
  const [jobs, them] = [plural(total, 'job was', 'jobs were'), total === 1 ? 'it' : 'them'];
  const message =
    causes.length === 1
      ? `${jobs} cancelled because ${describeCause(latest)}. Retrying that brings ${them} back.`
      : `${jobs} cancelled because what they waited for did not succeed. The latest: ${describeCause(latest)}.`;
  yield { type: 'jobs-cancelled', schedule: null, batch: null, jobId: latest.firstJobId, message };
}
