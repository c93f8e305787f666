import {
  describeDrain,
  describePausedByUser,
  drainSize,
  formatCount,
  formatTime,
  leftJobsBehind,
  plural,
} from '@lull/core/internal/contract';
import type { Drain } from '@lull/core/internal/contract';
import { CircleAlert, CircleCheck, CirclePause, FastForward, CircleStop, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { ProgressBar } from 'react-aria-components';
import { useRead } from '../../data/calls.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { createSharedState, useSharedState } from '../../ui/shared-state.ts';
import { Elapsed, Relative } from '../../ui/time.tsx';
import { useToastedAction } from '../../ui/toasts.tsx';
import { describeDrainProgress, drainTitle } from './wording.ts';

const STRIP = 'flex shrink-0 items-start gap-2 border-t bg-sunken py-2 pr-2 pl-4';

/** Reports of drains that ended by this time have been dismissed. */
const dismissedUpTo = createSharedState('');

function RunningDrain({ drain }: { drain: Drain }): ReactNode {
  const stop = useToastedAction('drains.stop');
  // Some of the drain's runs may be paused, or not yet started by a worker.
  const working = useRead('jobs.tally', { queue: drain.queue ?? undefined }).data?.tally.running ?? Infinity;
  const unstarted = Math.max(0, drain.running - working);
  const size = Math.max(1, drainSize(drain));
  return (
    <section aria-label={drainTitle(drain)} className={`${STRIP} relative`}>
      <FastForward className="mt-1.25 text-active" />
      <p className="flex-1 py-0.5 wrap-anywhere text-muted">
        <span className="mr-1 font-medium text-ink">{drainTitle(drain)}</span>{' '}
        <span className="tabular-nums">
          {describeDrainProgress(drain)} · {formatCount(drain.running - unstarted)} running ·{' '}
          {unstarted > 0 && `${formatCount(unstarted)} waiting · `}
          <Elapsed from={drain.startedAt} />
        </span>
        {drain.maxJobs !== null && ` · at most ${plural(drain.maxJobs, 'job')}`}
        {drain.deadline !== null && (
          <>
            {' '}
            · time limit <Relative time={drain.deadline} />
          </>
        )}
        {drain.waitingFor && ` · waiting for ${drain.waitingFor}`}
        {drain.pausedJobs && ` · ${describePausedByUser(drain.pausedJobs)}`}
      </p>
      <Button
        small
        icon={CircleStop}
        isDisabled={drain.stopping}
        onPress={() => stop.mutate({ id: drain.id })}
      >
        Stop
      </Button>
      <ProgressBar
        aria-label="Drain progress"
        value={drain.finished}
        maxValue={size}
        valueLabel={describeDrainProgress(drain)}
        className="absolute inset-x-0 -top-px h-0.5 bg-line"
      >
        <div
          style={{ width: `${(drain.finished / size) * 100}%` }}
          className="h-full bg-active motion-safe:transition-[width]"
        />
      </ProgressBar>
    </section>
  );
}

function ReportIcon({ drain: { report } }: { drain: Drain }): ReactNode {
  if (!report || report.failed + report.abandoned + report.lost > 0)
    return <CircleAlert className="mt-1.25 text-danger" />;
  return leftJobsBehind(report) ? (
    <CirclePause className="mt-1.25 text-muted" />
  ) : (
    <CircleCheck className="mt-1.25 text-success" />
  );
}

function Report({ drain, endedAt }: { drain: Drain; endedAt: string }): ReactNode {
  const { report } = drain;
  return (
    <section aria-label="Drain report" className={STRIP}>
      <ReportIcon drain={drain} />
      <p className="flex-1 py-0.5 wrap-anywhere">
        <span className="mr-1 font-medium">{drainTitle(drain)}</span>{' '}
        <output>{report ? describeDrain(report) : drain.error}</output>{' '}
        <span className="text-muted">
          {report?.stopped === 'drained' && report.nextReadyAt && (
            <>The next job can start at {formatTime(report.nextReadyAt)}. </>
          )}
          Took <Elapsed from={drain.startedAt} to={endedAt} />, ended <Relative time={endedAt} />.
        </span>
      </p>
      <IconButton small icon={X} label="Dismiss the report" onPress={() => dismissedUpTo.set(endedAt)} />
    </section>
  );
}

/** Every running drain, whoever started it, and the report of the last one to end. */
export function DrainStrips(): ReactNode {
  const drains = useRead('drains.list', {}).data ?? [];
  const dismissed = useSharedState(dismissedUpTo);
  const running = drains.filter((drain) => drain.endedAt === null);
  const lastEnd = drains.reduce((last, { endedAt }) => (endedAt && endedAt > last ? endedAt : last), '');
  const ended = drains.find((drain) => drain.endedAt === lastEnd);
  const isUnread = lastEnd > dismissed && running.every((drain) => drain.startedAt < lastEnd);
  return (
    <>
      {running.map((drain) => (
        <RunningDrain key={drain.id} drain={drain} />
      ))}
      {ended && isUnread && <Report drain={ended} endedAt={lastEnd} />}
    </>
  );
}
