import {
  describeRecovery,
  describeRecoveryCause,
  formatDuration,
  formatTime,
} from '@lull/core/internal/contract';
import type { Recovery } from '@lull/core/internal/contract';
import { CircleAlert, CircleCheck, LifeBuoy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Breakdown } from './breakdown.tsx';
import { jobParts, timerParts } from './parts.ts';
import { RecoveredJobs } from './recovered-jobs.tsx';
import { SweptTimers } from './swept-timers.tsx';

export function RecoverySummary({ recovery }: { recovery: Recovery }): ReactNode {
  const [jobs, timers] = [jobParts(recovery), timerParts(recovery.timers)];
  const hasFailed = recovery.error !== null || recovery.timers.fireFailures > 0;
  const isQuiet = jobs.length + timers.length + recovery.drains.length === 0 && !hasFailed;
  const [Icon, tone] = hasFailed
    ? [CircleAlert, 'text-danger']
    : isQuiet
      ? [CircleCheck, 'text-success']
      : [LifeBuoy, 'text-warning'];
  return (
    <li className="grid grid-cols-[auto_1fr_auto] gap-x-2 border-b px-4 py-2 @3xl:grid-cols-[auto_11.5rem_1fr_auto]">
      <Icon className={`mt-0.75 ${tone}`} />
      <h2 className="font-medium">
        {describeRecoveryCause(recovery)}
        {recovery.error !== null && <span className="text-danger">, aborted</span>}
      </h2>
      <div className="min-w-0 @max-3xl:order-last @max-3xl:col-span-2 @max-3xl:col-start-2">
        <p className={`wrap-anywhere ${isQuiet ? 'text-muted' : ''}`}>{describeRecovery(recovery)}</p>
        <Breakdown recoveryId={recovery.id} noun="job" parts={jobs}>
          {(action) => <RecoveredJobs recoveryId={recovery.id} action={action} />}
        </Breakdown>
        <Breakdown recoveryId={recovery.id} noun="due timer" parts={timers}>
          {(fate) => <SweptTimers recoveryId={recovery.id} fate={fate} />}
        </Breakdown>
      </div>
      <p className="flex pt-px pl-4 text-small text-muted tabular-nums">
        <time dateTime={recovery.at}>{formatTime(recovery.at)}</time>
        <span className="w-22 text-right @max-lg:hidden">took {formatDuration(recovery.elapsedMs)}</span>
      </p>
    </li>
  );
}
