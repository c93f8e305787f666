import { sumCounts } from '@lull/core/internal/contract';
import type { JobFilter } from '@lull/core/internal/contract';
import { Coffee, Plus, SearchX, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { QueryFallback, Empty } from '../../ui/states.tsx';
import { CHOICE_WORDS } from './state-filter.tsx';

interface Props {
  filter: JobFilter;
  onClearFilters: () => void;
  onNewJob?: () => void;
}

/** The empty list. Its text depends on whether a filter is set and whether any job exists. */
export function NoJobs({
  filter: { queue, schedule, batch, search, since, countedAs, result, unresolved },
  onClearFilters,
  onNewJob,
}: Props): ReactNode {
  const status = useRead('status', {});
  const kind = result
    ? 'jobs with a warning'
    : countedAs
      ? unresolved
        ? 'unresolved failures'
        : `${CHOICE_WORDS[countedAs].toLowerCase()} jobs`
      : 'jobs';
  const owner = schedule ?? batch;
  const where = `${owner ? ` of ${owner}` : ''}${queue ? ` in ${queue}` : ''}${since ? ' in that time' : ''}`;
  const add = onNewJob && (
    <Button icon={Plus} onPress={onNewJob}>
      Add a job
    </Button>
  );
  if (!status.data) return <QueryFallback query={status} />;

  if (owner && !search && !countedAs && !since) {
    return (
      <Empty icon={Coffee} title={`No jobs${where}`}>
        {batch
          ? 'Each file or line that the batch takes gets a job, which is listed here.'
          : 'The schedule’s runs are listed here, including those started with Run now.'}
      </Empty>
    );
  }
  if (sumCounts(status.data.jobs) === 0) {
    return (
      <Empty icon={SquareTerminal} title="No jobs yet" action={add}>
        Give Lull a command or a request. Lull runs it, keeps its output, and recovers it after a crash.
      </Empty>
    );
  }
  if (search || countedAs || since) {
    return (
      <Empty
        icon={search ? SearchX : Coffee}
        title={search ? `No ${kind}${where} match “${search}”` : `No ${kind}${where}`}
        action={<Button onPress={onClearFilters}>Clear filters</Button>}
      >
        {search
          ? 'Search looks in names and commands, or for a job’s id.'
          : 'Matching jobs will be listed here.'}
      </Empty>
    );
  }
  return (
    <Empty icon={Coffee} title={`Nothing to do${where}`} action={add}>
      Jobs show here as soon as they are added, from this window or a terminal.
    </Empty>
  );
}
