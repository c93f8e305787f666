import { Folders, Plus } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import type { Target } from '../../navigation/current-screen.ts';
import { inspect } from '../../navigation/inspected.ts';
import { Button } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { Screen } from '../../ui/layout.tsx';
import { createSharedState, useSharedState } from '../../ui/shared-state.ts';
import { Loaded } from '../../ui/states.tsx';
import { DrainButton } from '../drain/drain-button.tsx';
import { DrainStrips } from '../drain/drain-strips.tsx';
import { JobBrowser } from '../jobs/job-browser.tsx';
import { NewJobDialog, proposeQueue } from '../jobs/new-job-dialog.tsx';
import { Outages } from '../remote/outages.tsx';
import { QueueTable } from './queue-table.tsx';

const chosenQueue = createSharedState<string | undefined>(undefined);

export function QueuesScreen({ target }: { target: Target }): ReactNode {
  const [schedule, setSchedule] = useState(target.schedule);
  const queues = useRead('queues.list', {}, { ages: true });
  const remembered = useSharedState(chosenQueue);
  // The jobs that a link leads to may be in any queue.
  const [linked, setLinked] = useState(Boolean(target.queue ?? target.schedule ?? target.jobState));
  const chosen = linked ? target.queue : remembered;
  // The chosen queue may have been removed since.
  const selected = queues.data?.find(({ name }) => name === chosen)?.name;
  const [adding, setAdding] = useState(target.adding === 'job');
  const [lastAdded, setLastAdded] = useState(0);

  function select(queue: string | undefined): void {
    setLinked(false);
    chosenQueue.set(queue);
  }

  function openNewJob(): void {
    if (selected) proposeQueue(selected);
    setAdding(true);
  }

  const actions = (
    <>
      <Button variant="quiet" icon={Folders} aria-label="Show batches" onPress={() => goTo('Batches')}>
        <span className="@max-xl:hidden">Show batches</span>
      </Button>
      <DrainButton queue={selected} />
      <Button variant="primary" icon={Plus} onPress={openNewJob}>
        New job
      </Button>
    </>
  );
  return (
    <Screen title="Queues" actions={actions}>
      <Loaded query={queues}>
        {(list) => (
          <>
            <QueueTable
              queues={list}
              readAt={queues.dataUpdatedAt}
              selected={selected}
              startCreating={target.adding === 'queue'}
              onSelect={select}
            />
            <JobBrowser
              queue={selected}
              schedule={schedule}
              startState={target.jobState}
              chip={schedule && <Chip onClear={() => setSchedule(undefined)}>Schedule: {schedule}</Chip>}
              lastAdded={lastAdded}
              onNewJob={openNewJob}
            />
            {/* Above the list, a drain started elsewhere would push its rows from under the pointer. */}
            <DrainStrips />
            <Outages queue={selected} />
          </>
        )}
      </Loaded>
      {adding && (
        <NewJobDialog
          onClose={() => setAdding(false)}
          onAdded={(job) => {
            if (selected) select(job.queue);
            setSchedule(undefined);
            setLastAdded(job.id);
            inspect(job.id);
          }}
        />
      )}
    </Screen>
  );
}
