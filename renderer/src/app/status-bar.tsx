import { BACKUP_FOUND_DAMAGE, formatCount, localZone, zoneNote } from '@lull/core/internal/contract';
import type { Status } from '@lull/core/internal/contract';
import type { UseQueryResult } from '@tanstack/react-query';
import { Activity, CircleDashed, FastForward, TriangleAlert, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../data/calls.ts';
import { describeDrainProgress, drainTitle } from '../features/drain/wording.ts';
import { ActivityStatus, PauseEverything } from '../features/idle/activity-status.tsx';
import { describeProblem } from '../features/system/damage.ts';
import { RepairButton } from '../features/system/repair-button.tsx';
import { Mark } from '../ui/mark.tsx';

/** A phone has room for one sentence, which goes to the activity unless the engine is in trouble. */
const YIELDS_ITS_WORDS = 'phone:has-[+:not(:empty)]:[&_span_span]:sr-only';

function EngineState({ status }: { status: UseQueryResult<Status> }): ReactNode {
  if (status.isError) return <Mark icon={Unplug} tone="danger" label="Engine unreachable" />;
  if (status.isPending) return <Mark icon={CircleDashed} tone="muted" label="Connecting…" />;
  const { engine, problem } = status.data;
  if (!engine) return <Mark icon={Unplug} tone="warning" label="No engine is running" />;
  const host = engine.host === 'desktop' ? 'Desktop' : 'Headless';
  if (problem) return <Mark icon={TriangleAlert} tone="danger" label={`${host} engine needs attention`} />;
  return <Mark icon={Activity} tone="success" label={`${host} engine running`} />;
}

function Problem({ message, code }: { message: string; code: string | null }): ReactNode {
  const text = describeProblem(message, code);
  return (
    <div className="flex items-center gap-3 border-b bg-danger-wash px-4 py-1.5 text-body">
      <p role="alert" className="flex-1 wrap-anywhere text-danger">
        {text}
      </p>
      {code === BACKUP_FOUND_DAMAGE.code && <RepairButton damage={text} />}
    </div>
  );
}

export function StatusBar(): ReactNode {
  const status = useRead('status', {});
  const tally = useRead('jobs.tally', {}).data?.tally;
  const drains = useRead('drains.list', {});
  const drain = drains.isSuccess ? drains.data.find(({ endedAt }) => endedAt === null) : undefined;
  const isWell = status.isSuccess && status.data.engine !== null && !status.data.problem;
  return (
    <footer className="shrink-0 border-t bg-sunken text-small">
      {status.data?.problem && <Problem message={status.data.problem} code={status.data.problemCode} />}
      <div className="flex h-7 items-center gap-5 px-4 whitespace-nowrap text-muted tabular-nums phone:gap-3">
        <output className={`shrink-0 ${isWell ? YIELDS_ITS_WORDS : ''}`}>
          <EngineState status={status} />
        </output>
        <div className="peer flex min-w-0 flex-1 gap-5 phone:gap-3">
          {!status.isError && <ActivityStatus />}
        </div>
        {drain && (
          <Mark
            icon={FastForward}
            tone="active"
            label={`${drainTitle(drain)}: ${describeDrainProgress(drain)}`}
          />
        )}
        {status.isSuccess && tally && (
          <div className="flex gap-5 phone:gap-3 phone:peer-not-empty:hidden">
            <span>{formatCount(tally.running)} running</span>
            {tally.paused > 0 && <span>{formatCount(tally.paused)} paused</span>}
            <span>{formatCount(tally.pending)} pending</span>
          </div>
        )}
        {zoneNote(status.data?.zone) && (
          <span title="A time that names no zone is in yours." className="max-lg:hidden">
            Your time: {localZone()}
          </span>
        )}
        <PauseEverything />
      </div>
    </footer>
  );
}
