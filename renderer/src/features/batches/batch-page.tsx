import {
  countRefused,
  describeBatchAction,
  describeBatchSource,
  describeBatchWork,
  describeOptions,
  FILE_FILTERS,
  findBatchDoubt,
  formatBatchPercent,
  formatBatchProgress,
  formatCount,
  HALT_AFTER,
  isList,
  itemNoun,
  optionValuesOf,
} from '@lull/core/internal/contract';
import type { Batch } from '@lull/core/internal/contract';
import { CircleAlert, FastForward, FolderX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { describeNeeds } from '../../job-form/need-draft.ts';
import { optionFacts } from '../../job-form/option-facts.tsx';
import { extraOptionsFor } from '../../job-form/spec-draft.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Button } from '../../ui/button.tsx';
import { Code, Facts, Screen } from '../../ui/layout.tsx';
import { Link } from '../../ui/link.tsx';
import { ActionMenu } from '../../ui/menu.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { useToastedAction } from '../../ui/toasts.tsx';
import { JobBrowser } from '../jobs/job-browser.tsx';
import { Outages } from '../remote/outages.tsx';
import { useBatchActions } from './batch-actions.ts';
import { BatchBanners } from './batch-banners.tsx';
import { BatchBar, BatchMark, useBatchWait } from './batch-progress.tsx';
import { LastPass } from './last-pass.tsx';
import { listFacts } from './list-facts.tsx';
import { RefusalsBanner } from './refusals-banner.tsx';
import { RunningFiles } from './running-files.tsx';

function Actions({ batch }: { batch: Batch }): ReactNode {
  const { main, retry, others } = useBatchActions(batch);
  return (
    <>
      {retry && (
        <Button variant="primary" icon={retry.icon} onPress={retry.run}>
          {retry.label}
        </Button>
      )}
      {main && (
        <Button icon={main.icon} aria-label={main.label} onPress={main.run}>
          <span className="@max-xl:hidden">{main.label}</span>
        </Button>
      )}
      <ActionMenu name={batch.name} actions={others} />
    </>
  );
}

/** Shown when the batch's queue waits for a lull, for its hours or for a drain. */
function RunQueueNow({ batch: { queue, state, health, counts } }: { batch: Batch }): ReactNode {
  const drain = useToastedAction('drains.start');
  const { when = 'always', hoursOpenAt } =
    useRead('queues.list', {}).data?.find(({ name }) => name === queue) ?? {};
  const draining = useRead('drains.list', {}).data?.some(
    (each) => each.endedAt === null && (each.queue ?? queue) === queue,
  );
  if (
    health === 'folder-missing' ||
    (when === 'always' && !hoursOpenAt) ||
    draining ||
    state === 'paused' ||
    counts.pending === 0
  )
    return null;
  return (
    <Button
      small
      icon={FastForward}
      className="-my-1 ml-3"
      isPending={drain.isPending}
      onPress={() => drain.mutate({ queue })}
    >
      Run this queue now
    </Button>
  );
}

function BatchStatus({ batch }: { batch: Batch }): ReactNode {
  const { name, counts, warned, skipped } = batch;
  const { waitingFor } = useBatchWait(batch);
  const refused = countRefused(batch, itemNoun(batch.spec));
  const hasEndedFailed = batch.state === 'finished' && batch.health === 'failed' && counts.failed > 0;
  const note = describeBatchWork(batch, waitingFor);
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 whitespace-nowrap tabular-nums">
        <h2 className="text-headline font-semibold tracking-tight">{formatBatchProgress(batch)}</h2>
        {/* The count of files that warned or failed already says so. */}
        {!(warned > 0 && findBatchDoubt(batch)) && !hasEndedFailed && <BatchMark batch={batch} />}
        {counts.failed > 0 && (
          <Link onPress={() => goTo('Batches', { batch: name, jobState: 'failed' })}>
            <span className="inline-flex items-center gap-1.5 text-danger">
              {hasEndedFailed && <CircleAlert />}
              {formatCount(counts.failed)} failed
            </span>
          </Link>
        )}
        {refused > 0 && <span className="text-warning">{formatCount(refused)} refused</span>}
        {warned > 0 && <span className="text-warning">{formatCount(warned)} warned</span>}
        {skipped > 0 && <span className="text-muted">{formatCount(skipped)} skipped</span>}
        {counts.cancelled > 0 && (
          <span className="text-muted">{formatCount(counts.cancelled)} cancelled</span>
        )}
        <span className="ml-auto text-muted">{formatBatchPercent(batch)}</span>
      </div>
      <BatchBar batch={batch} />
      {/* The line keeps its height when empty, or the jobs below would move each time the batch waits. */}
      <div className="flex h-5 gap-4 text-muted tabular-nums">
        <p title={note} className="truncate">
          {note ||
            (batch.totalWithRefused === 0 &&
              batch.scanned &&
              batch.state !== 'scanning' &&
              (batch.list ? 'The list has no line to run.' : 'No file has matched.'))}
        </p>
        <RunningFiles batch={batch} />
      </div>
    </>
  );
}

function About({ batch }: { batch: Batch }): ReactNode {
  const { folder, queue, spec } = batch;
  const files = [
    spec.globs?.length ? spec.globs.join(', ') : 'All files',
    spec.excludes?.length && `except ${spec.excludes.join(', ')}`,
    ...describeOptions(FILE_FILTERS, spec).map(([label, value]) => `${label.toLowerCase()} ${value}`),
    spec.hidden && 'including hidden files',
    spec.watch && 'and new files as they appear',
  ];
  return (
    <section
      aria-label="About the batch"
      className="shaded-where-clipped max-h-[52%] shrink-0 space-y-2 overflow-y-auto border-b px-4 py-3"
    >
      <BatchStatus batch={batch} />
      <BatchBanners batch={batch} />
      <RefusalsBanner batch={batch} />
      <Facts
        facts={{
          'Last pass': <LastPass batch={batch} />,
          ...(isList(spec)
            ? listFacts(batch)
            : { Folder: <Code>{folder}</Code>, Files: files.filter(Boolean).join(', ') }),
          [spec.job.http ? 'Request' : 'Command']: <Code>{describeBatchAction(spec.job)}</Code>,
          'Results in': batch.resultsFolder && <Code>{batch.resultsFolder}</Code>,
          Overwrite: spec.overwrite ? 'Results replace any file that has their name' : null,
          'Waits for': describeNeeds(spec.job.needs),
          'Needs throughout': describeNeeds(spec.job.while),
          ...optionFacts(optionValuesOf(spec.job), extraOptionsFor(spec.job.http ? 'http' : 'command')),
          'Halts after': spec.haltAfter && HALT_AFTER.describe(spec.haltAfter),
          'Config file': batch.source ? <Code>{batch.source}</Code> : describeBatchSource(batch),
          Queue: (
            <div className="flex flex-wrap items-center">
              <Link onPress={() => goTo('Queues', { queue })}>{queue}</Link>
              <RunQueueNow batch={batch} />
            </div>
          ),
        }}
      />
    </section>
  );
}

export function BatchPage({ name }: { name: string }): ReactNode {
  const query = useRead('batches.get', { name });
  const back = { label: 'All batches', onPress: () => goTo('Batches') };
  const removed = (
    <Empty
      icon={FolderX}
      title="This batch has been removed"
      action={<Button onPress={() => goTo('Queues')}>Go to Queues</Button>}
    >
      Its jobs are still listed under Queues.
    </Empty>
  );
  return (
    <Screen title={name} back={back} actions={query.isSuccess && <Actions batch={query.data} />}>
      <Loaded query={query} notFound={removed}>
        {(batch) => (
          <>
            <About batch={batch} />
            <Outages queue={batch.queue} />
            <JobBrowser batch={name} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}
