import { describeJob } from '@lull/core/internal/contract';
import { useQueryClient } from '@tanstack/react-query';
import { CircleStop } from 'lucide-react';
import { useEffect } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { invalidateTopics } from '../../data/push.ts';
import { Button } from '../../ui/button.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useToastedAction } from '../../ui/toasts.tsx';
import { StateMark } from '../jobs/state-mark.tsx';
import { Took } from '../jobs/took.tsx';
import { RunOutput } from '../output/run-output.tsx';

function reveal(section: HTMLElement | null): void {
  section?.scrollIntoView({ block: 'nearest' });
}

/** The state and output of the job that "Try one file" added. */
export function Trial({ jobId }: { jobId: number }): ReactNode {
  const query = useRead('jobs.get', { id: jobId });
  const cancel = useToastedAction('jobs.cancel');
  const client = useQueryClient();
  const finishedAt = query.data?.finishedAt;
  // A job's end does not push the `batches` topic, so the preview would count a failed file as done.
  useEffect(() => {
    if (finishedAt) invalidateTopics(client, ['batches']);
  }, [client, finishedAt]);

  return (
    <Loaded query={query}>
      {(job) => (
        <section
          ref={reveal}
          aria-label="Trial"
          className="flex max-h-72 flex-col overflow-hidden rounded-md border"
        >
          <div className="flex h-8 shrink-0 items-center gap-2 px-2.5">
            <output className="shrink-0">
              <StateMark job={job} />
            </output>
            <span title={job.name} className="flex-1 truncate">
              {job.name}
            </span>
            {job.finishedAt === null ? (
              <Button
                small
                icon={CircleStop}
                isDisabled={job.cancelling}
                onPress={() => cancel.mutate({ ids: [job.id] })}
              >
                Stop
              </Button>
            ) : (
              job.startedAt && (
                <span className="text-muted">
                  <Took activeMs={job.activeMs} />
                </span>
              )
            )}
          </div>
          <p className="px-2.5 pb-1.5 wrap-anywhere text-muted empty:hidden">{describeJob(job)}</p>
          {job.batch === null && (
            <p className="px-2.5 pb-1.5 text-muted">
              These settings are not saved, so the batch does not count this run.
            </p>
          )}
          {job.runs.slice(-1).map((run) => (
            <RunOutput key={run.id} job={job} run={run} />
          ))}
        </section>
      )}
    </Loaded>
  );
}
