import {
  describeRecovery,
  describeRecoveryCause,
  formatCount,
  formatDuration,
  formatTime,
  plural,
  recoveryAction,
} from '@lull/core/internal/contract';
import type { Recovery, RecoveryAction } from '@lull/core/internal/contract';
import { ChevronRight, CircleAlert, CircleCheck, LifeBuoy } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button.tsx';
import { RecoveredJobs } from './recovered-jobs.tsx';

const FILLS: Record<RecoveryAction, string> = {
  adopted: 'bg-active',
  reclaimed: 'bg-warning',
  reaped: 'bg-muted',
};

function Breakdown({ recovery, total }: { recovery: Recovery; total: number }): ReactNode {
  const [open, setOpen] = useState<RecoveryAction | null>(null);
  const actions = recoveryAction.options.filter((action) => recovery[action] > 0);
  const parts = actions.map((action) => `${formatCount(recovery[action])} ${action}`);
  return (
    <div className="mt-2 max-w-160">
      <div
        role="img"
        aria-label={`${plural(total, 'job')}: ${parts.join(', ')}`}
        className="flex h-1.5 gap-0.5 overflow-hidden rounded-full"
      >
        {actions.map((action) => (
          <span key={action} style={{ flexGrow: recovery[action] }} className={`min-w-1 ${FILLS[action]}`} />
        ))}
      </div>
      <div className="mt-1 -ml-2 flex flex-wrap items-center tabular-nums">
        {actions.map((action, index) => (
          <Button
            key={action}
            small
            variant="quiet"
            aria-expanded={open === action}
            onPress={() => setOpen(open === action ? null : action)}
            className="aria-expanded:text-ink"
          >
            <span className={`size-2 rounded-xs ${FILLS[action]}`} />
            {parts[index]}
            <ChevronRight className={open === action ? 'rotate-90' : ''} />
          </Button>
        ))}
        <span className="ml-auto text-small text-muted">{plural(total, 'job')} in all</span>
      </div>
      {open && <RecoveredJobs key={open} recoveryId={recovery.id} action={open} />}
    </div>
  );
}

export function RecoverySummary({ recovery }: { recovery: Recovery }): ReactNode {
  const total = recoveryAction.options.reduce((sum, action) => sum + recovery[action], 0);
  const isQuiet = total === 0 && recovery.error === null;
  const [Icon, tone] = recovery.error
    ? [CircleAlert, 'text-danger']
    : isQuiet
      ? [CircleCheck, 'text-success']
      : [LifeBuoy, 'text-warning'];
  return (
    <li className="grid grid-cols-[auto_1fr_auto] gap-x-2 border-b px-4 py-2 @3xl:grid-cols-[auto_10.5rem_1fr_auto]">
      <Icon className={`mt-0.75 ${tone}`} />
      <h2 className="font-medium">{describeRecoveryCause(recovery)}</h2>
      <div className="min-w-0 @max-3xl:order-last @max-3xl:col-span-2 @max-3xl:col-start-2">
        <p className={`wrap-anywhere ${isQuiet ? 'text-muted' : ''}`}>{describeRecovery(recovery)}</p>
        {total > 0 && <Breakdown recovery={recovery} total={total} />}
      </div>
      <p className="flex pt-px pl-4 text-small text-muted tabular-nums">
        <time dateTime={recovery.at}>{formatTime(recovery.at)}</time>
        <span className="w-22 text-right @max-lg:hidden">took {formatDuration(recovery.elapsedMs)}</span>
      </p>
    </li>
  );
}
