import { describeRunEnding, describeUsage, EVENT_WORDS } from '@lull/core/internal/contract';
import type { JobDetail, Run, RunOutcome } from '@lull/core/internal/contract';
import { AlarmClock, CircleDashed, CirclePause, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { ListBox, ListBoxItem } from 'react-aria-components';
import { textField, useAddressField } from '../../navigation/address-field.ts';
import { LINE_FIELD, RUN_FIELD } from '../../navigation/common-fields.ts';
import { Mark } from '../../ui/mark.tsx';
import type { Look } from '../../ui/mark.tsx';
import { Empty } from '../../ui/states.tsx';
import { Relative } from '../../ui/time.tsx';
import {
  awaitsWorker,
  FLUSHING,
  HANDED_OVER,
  PAUSED,
  RETRYING,
  STATE_LOOKS,
  stateLook,
} from '../jobs/state-mark.tsx';
import { Took } from '../jobs/took.tsx';
import { RunOutput } from '../output/run-output.tsx';
import type { Place } from '../output/use-finding.ts';
import { WorkflowSteps } from './workflow-steps.tsx';

const FIND_FIELD = textField('find');

const OUTCOME_LOOKS: Record<RunOutcome, Look> = {
  succeeded: STATE_LOOKS.succeeded,
  retried: RETRYING,
  failed: STATE_LOOKS.failed,
  abandoned: STATE_LOOKS.failed,
  snoozed: { icon: AlarmClock, tone: 'muted' },
  interrupted: { icon: CirclePause, tone: 'warning' },
  cancelled: STATE_LOOKS.cancelled,
  lost: { icon: TriangleAlert, tone: 'warning' },
  unstarted: STATE_LOOKS.pending,
};

function RunSummary({ job, run, number }: { job: JobDetail; run: Run; number: number }): ReactNode {
  const { outcome, exitCode, worker } = run;
  const wait = awaitsWorker(job) ? HANDED_OVER : job.waitReason === 'flush' ? FLUSHING : job.paused && PAUSED;
  const look =
    outcome === null ? wait : run.id === job.runId && job.result && stateLook(job.state, job.result);
  return (
    <>
      <span className="min-w-11 shrink-0 text-ink tabular-nums">Run {number}</span>
      {look ? (
        <Mark {...look} />
      ) : (
        <Mark
          {...(outcome ? OUTCOME_LOOKS[outcome] : STATE_LOOKS.running)}
          label={outcome ? EVENT_WORDS[outcome] : 'Running'}
        />
      )}
      {worker && (
        <span title={worker} className="truncate">
          on {worker}
        </span>
      )}
      {exitCode !== null && <span>exit {exitCode}</span>}
      <span className="ml-auto">
        {outcome ? (
          <Took activeMs={run.activeMs} />
        ) : (
          <Took activeMs={job.activeMs} activeAt={job.activeAt} />
        )}
      </span>
      <span className="w-13 shrink-0 text-right">
        <Relative time={run.startedAt} zone={job.zone} />
      </span>
    </>
  );
}

function Usage({ of }: { of: Pick<Run, 'cpuMs' | 'peakBytes'> }): ReactNode {
  const figures = Object.entries(describeUsage(of)).filter(([, value]) => value !== null);
  if (figures.length === 0) return null;
  return (
    <dl aria-label="Usage" className="flex shrink-0 gap-4 border-b px-4 py-1.5 text-small">
      {figures.map(([label, value]) => (
        <div key={label} className="flex gap-1.5">
          <dt className="text-muted">{label}</dt>
          <dd className="tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Every run, newest first, above the output of the selected run. */
export function Runs({ job }: { job: JobDetail }): ReactNode {
  // No number selects the latest run, and switches to a new run when one starts.
  const [picked, setPicked] = useAddressField(RUN_FIELD);
  const [line, setLine] = useAddressField(LINE_FIELD);
  const [find, setFind] = useAddressField(FIND_FIELD);
  if (job.kind === 'workflow' && job.workflowId !== null) return <WorkflowSteps id={job.workflowId} />;
  const latest = job.runs.at(-1);
  const shown = job.runs[(picked ?? 0) - 1] ?? latest;
  if (!shown) {
    return job.state === 'pending' ? (
      <Empty icon={CircleDashed} title="This job has not run yet">
        Its output will show here as it is written.
      </Empty>
    ) : (
      <Empty icon={CircleDashed} title="This job never ran">
        It has no output.
      </Empty>
    );
  }

  function pick(id: unknown): void {
    setPicked(id === latest?.id ? undefined : job.runs.findIndex((run) => run.id === id) + 1);
    setLine(undefined);
  }

  const setPlace = (place: Place): void => {
    // A line belongs to one run, so the address must not move on to the next.
    if (place.line !== undefined) setPicked(job.runs.indexOf(shown) + 1);
    setLine(place.line);
    setFind(place.find);
  };

  return (
    <>
      <ListBox
        aria-label="Runs"
        selectionMode="single"
        selectionBehavior="replace"
        disallowEmptySelection
        selectedKeys={[shown.id]}
        onSelectionChange={([id]) => pick(id)}
        className="max-h-32 shrink-0 overflow-y-auto border-b"
      >
        {job.runs
          .map((run, index) => (
            <ListBoxItem
              key={run.id}
              id={run.id}
              textValue={`Run ${index + 1}`}
              className="flex h-7 cursor-default items-center gap-2.5 px-4 text-small whitespace-nowrap text-muted -outline-offset-2 select-none not-only:hover:bg-sunken not-only:data-selected:bg-selected"
            >
              <RunSummary job={job} run={run} number={index + 1} />
            </ListBoxItem>
          ))
          .toReversed()}
      </ListBox>
      {shown.reason && shown !== latest && (
        <p className="max-h-20 shrink-0 overflow-y-auto border-b px-4 py-1.5 text-small wrap-anywhere">
          {describeRunEnding(shown)}
        </p>
      )}
      <Usage of={shown.outcome ? shown : job} />
      <RunOutput key={shown.id} job={job} run={shown} place={[{ line, find }, setPlace]} />
    </>
  );
}
