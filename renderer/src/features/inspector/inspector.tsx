import { describeProgress, parsePayload } from '@lull/core/internal/contract';
import type { JobDetail, Receipt } from '@lull/core/internal/contract';
import { Archive, X } from 'lucide-react';
import { useEffect } from 'react';
import type { ReactNode } from 'react';
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components';
import { useRead } from '../../data/calls.ts';
import { choiceField, useAddressField } from '../../navigation/address-field.ts';
import { leaveInspector, useInspected } from '../../navigation/inspected.ts';
import { IconButton } from '../../ui/button.tsx';
import { SidePanel } from '../../ui/side-panel.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { JobBar } from '../jobs/job-bar.tsx';
import { noteOf } from '../jobs/job-note.ts';
import { StateMark } from '../jobs/state-mark.tsx';
import { JobNote } from '../jobs/wait-link.tsx';
import { JobReceipt, useReceipt } from '../receipts/job-receipt.tsx';
import { Dependencies } from './dependencies.tsx';
import { Details } from './details.tsx';
import { JobActions } from './job-actions.tsx';
import { Journal } from './journal.tsx';
import { Runs } from './runs.tsx';
import { SourceLinks } from './source-links.tsx';
import { UnusualRun } from './unusual-run.tsx';

function DetailsTab({ job }: { job: JobDetail }): ReactNode {
  const payload = parsePayload(job);
  const { command, shell, pipefail } = payload && 'command' in payload ? payload : {};
  const enabled = job.worker === null && pipefail === true;
  const check = useRead('jobs.check', { job: { command, shell, pipefail } }, { enabled });
  return <Details job={job} fallbackShell={enabled ? check.data?.fallbackShell : null} />;
}

const TABS = { Output: Runs, Details: DetailsTab, Journal };
const TAB_FIELD = choiceField('tab', Object.keys(TABS), 'Output');

function Summary({ job, receipt }: { job: JobDetail; receipt: Receipt | undefined }): ReactNode {
  const note = noteOf(job);
  const progress = job.state === 'running' && job.progress && describeProgress(job.progress);
  return (
    <div className="flex shrink-0 flex-col gap-1 px-4 pt-3 pb-1">
      <h2 title={job.name} className="line-clamp-2 text-title font-semibold wrap-anywhere">
        {job.name}
      </h2>
      <div className="flex items-center gap-3 whitespace-nowrap text-muted">
        <span className="shrink-0">
          <StateMark job={job} />
        </span>
        <span className="truncate">
          in {job.queue}
          {job.worker && `, on ${job.worker}`}
        </span>
        {job.exitCode !== null && <span>exit {job.exitCode}</span>}
        {job.maxAttempts > 1 && job.attempts > 0 && (
          <span>
            attempt {job.attempts} of {job.maxAttempts}
          </span>
        )}
      </div>
      <SourceLinks job={job} />
      {note && (
        <p className="max-h-24 overflow-y-auto wrap-anywhere">
          <JobNote job={job} />
        </p>
      )}
      <UnusualRun job={job} />
      <Dependencies job={job} />
      {progress && progress !== note && <p className="line-clamp-2 wrap-anywhere text-muted">{progress}</p>}
      <JobBar job={job} className="py-1" />
      <JobReceipt receipt={receipt} />
    </div>
  );
}

function closeOnEscape(event: KeyboardEvent): void {
  const { target } = event;
  const inDialog = target instanceof Element && target.closest('[role$=dialog], [role=menu]');
  if (event.key === 'Escape' && !event.defaultPrevented && !inDialog) leaveInspector();
}

function JobPanel({ id }: { id: number }): ReactNode {
  const query = useRead('jobs.get', { id }, { keepPrevious: true });
  const receipt = useReceipt(id);
  const [tab, setTab] = useAddressField(TAB_FIELD);
  useEffect(() => {
    document.addEventListener('keydown', closeOnEscape);
    return () => document.removeEventListener('keydown', closeOnEscape);
  }, []);

  const removed = (
    <Empty icon={Archive} title="This job is no longer kept">
      Old finished jobs are removed automatically.
    </Empty>
  );
  return (
    <SidePanel label="Job inspector">
      <header className="flex h-11 shrink-0 items-center gap-2 border-b pr-2 pl-4">
        <span className="mr-auto font-medium text-muted tabular-nums">Job {query.data?.id ?? id}</span>
        {query.isSuccess && <JobActions key={query.data.id} job={query.data} />}
        <IconButton icon={X} label="Close the inspector" onPress={leaveInspector} />
      </header>
      <Loaded query={query} notFound={removed}>
        {(job) => (
          <>
            <Summary job={job} receipt={receipt} />
            <Tabs
              selectedKey={tab}
              onSelectionChange={(key) => setTab(String(key))}
              className="flex min-h-0 flex-1 flex-col"
            >
              <TabList aria-label="About the job" className="flex shrink-0 gap-4 border-b px-4">
                {Object.keys(TABS).map((name) => (
                  <Tab
                    key={name}
                    id={name}
                    className="-mb-px cursor-default border-b-2 border-transparent py-1.5 font-medium text-muted select-none hover:text-ink data-selected:border-ink data-selected:text-ink"
                  >
                    {name}
                  </Tab>
                ))}
              </TabList>
              {Object.entries(TABS).map(([name, Content]) => (
                <TabPanel
                  key={name}
                  id={name}
                  className="flex min-h-0 flex-1 flex-col overflow-y-auto -outline-offset-2"
                >
                  <Content key={job.id} job={job} />
                </TabPanel>
              ))}
            </Tabs>
          </>
        )}
      </Loaded>
    </SidePanel>
  );
}

export function Inspector(): ReactNode {
  const id = useInspected();
  return id !== null && <JobPanel id={id} />;
}
