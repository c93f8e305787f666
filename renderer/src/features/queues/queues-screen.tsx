import { Folders, Plus } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { useAddressField } from '../../navigation/address-field.ts';
import { ADDING_FIELD, QUEUE_FIELD, SCHEDULE_FIELD } from '../../navigation/common-fields.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { inspect } from '../../navigation/inspected.ts';
import { Button } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { DrainButton } from '../drain/drain-button.tsx';
import { DrainStrips } from '../drain/drain-strips.tsx';
import { beginAdding } from '../jobs/begin-adding.ts';
import { JobBrowser } from '../jobs/job-browser.tsx';
import { NewJobDialog } from '../jobs/new-job-dialog.tsx';
import { Outages } from '../remote/outages.tsx';
import { QueueTable } from './queue-table.tsx';

const openNewJob = (): void => beginAdding('job');

export function QueuesScreen(): ReactNode {
  const [schedule, setSchedule] = useAddressField(SCHEDULE_FIELD);
  const queues = useRead('queues.list', {}, { ages: true });
  const [chosen, select] = useAddressField(QUEUE_FIELD);
  // The chosen queue may have been removed since.
  const selected = queues.data?.find(({ name }) => name === chosen)?.name;
  const [adding, setAdding] = useAddressField(ADDING_FIELD);
  const [lastAdded, setLastAdded] = useState(0);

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
            <QueueTable queues={list} readAt={queues.dataUpdatedAt} selected={selected} onSelect={select} />
            <JobBrowser
              queue={selected}
              schedule={schedule}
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
      {adding === 'job' && (
        <NewJobDialog
          onClose={() => setAdding('')}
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
