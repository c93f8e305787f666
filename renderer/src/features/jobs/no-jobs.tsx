import { countJobs, STATE_WORDS } from '@lull/core/internal/contract';
import type { JobFilter } from '@lull/core/internal/contract';
import { Coffee, Plus, SearchX, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Code } from '../../ui/layout.tsx';
import { Awaited, Empty } from '../../ui/states.tsx';

interface Props {
  filter: JobFilter;
  onClearFilters: () => void;
  onNewJob?: () => void;
}

/** Tells apart no match, never used and nothing to do. */
export function NoJobs({
  filter: { queue, schedule, batch, search, states },
  onClearFilters,
  onNewJob,
}: Props): ReactNode {
  const status = useRead('status', {});
  const kind = states?.[0] ? `${STATE_WORDS[states[0]].toLowerCase()} jobs` : 'jobs';
  const owner = schedule ?? batch;
  const where = `${owner ? ` of ${owner}` : ''}${queue ? ` in ${queue}` : ''}`;
  const add = onNewJob && (
    <Button icon={Plus} onPress={onNewJob}>
      Add a job
    </Button>
  );
  if (!status.isSuccess) return <Awaited query={status} />;

  if (owner && !search && !states) {
    return (
      <Empty icon={Coffee} title={`No jobs${where}`}>
        {batch
          ? 'Each file that it takes gets a job here.'
          : 'Each of its runs shows here, and so does a Run now.'}
      </Empty>
    );
  }
  if (countJobs(status.data.jobs) === 0) {
    return (
      <Empty icon={SquareTerminal} title="No jobs yet" action={add}>
        Give Lull a command or a request. It runs it, keeps its output, and picks it up again after a crash.
        <span className="mt-2 block">
          From a terminal: <Code>lull add -- echo hello</Code>
        </span>
      </Empty>
    );
  }
  if (search || states) {
    return (
      <Empty
        icon={search ? SearchX : Coffee}
        title={search ? `No ${kind}${where} match “${search}”` : `No ${kind}${where}`}
        action={<Button onPress={onClearFilters}>Clear filters</Button>}
      >
        {search ? 'Search looks in names and commands, or for a job’s id.' : 'Any that come will show here.'}
      </Empty>
    );
  }
  return (
    <Empty icon={Coffee} title={`Nothing to do${where}`} action={add}>
      Jobs show here as soon as they are added, from this window or a terminal.
    </Empty>
  );
}
