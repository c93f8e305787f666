import {
  describeBatchState,
  findBatchDoubt,
  formatBatchProgress,
  loadOf,
} from '@lull/core/internal/contract';
import type { Batch, BatchHealth, BatchState } from '@lull/core/internal/contract';
import {
  Ban,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CirclePlay,
  Clock,
  Eye,
  FolderSearch,
  FolderX,
  History,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { ProgressBar } from 'react-aria-components';
import { Mark } from '../../ui/mark.tsx';
import type { Look } from '../../ui/mark.tsx';
import { RESULT_LOOKS } from '../jobs/state-mark.tsx';
import { isDown, useRemotes } from '../remote/use-remotes.ts';

const LOOKS: Record<BatchState, Look> = {
  scanning: { icon: FolderSearch, tone: 'active' },
  working: { icon: CirclePlay, tone: 'active' },
  watching: { icon: Eye, tone: 'muted' },
  paused: { icon: CirclePause, tone: 'warning' },
  cancelled: { icon: Ban, tone: 'muted' },
  finished: { icon: CircleCheck, tone: 'success' },
};

/** For a batch that has nothing left to run. Only one whose files are all done is green. */
const ENDED_LOOKS: Record<BatchHealth, Look> = {
  'folder-missing': { icon: FolderX, tone: 'warning' },
  failed: { icon: CircleAlert, tone: 'danger' },
  incomplete: { icon: CircleAlert, tone: 'warning' },
  outdated: { icon: History, tone: 'warning' },
  ok: LOOKS.finished,
};

const DOUBT_LOOKS = {
  'not-run': { icon: CircleDashed, tone: 'muted' },
  warning: RESULT_LOOKS.warning,
} as const;

/** Why a batch is waiting. Adds a case that no pending job shows: handed-over jobs that no worker can take. */
export function useBatchWait({ state, counts, queue, waitingFor, waitReason }: Batch): {
  waitingFor: string | null;
  stranded: boolean;
} {
  const remotes = useRemotes()(queue);
  const { handedOver, workers } = loadOf(remotes);
  const down = remotes.some(isDown);
  const stranded = state === 'working' && counts.running > 0 && handedOver > 0 && (down || workers === 0);
  if (stranded) return { stranded, waitingFor: down ? 'Redis to be reachable' : 'a worker' };
  // While some jobs run, the rest wait for a worker as they would for a free slot, which is not worth showing.
  return { stranded, waitingFor: counts.running > 0 && waitReason === 'worker' ? null : waitingFor };
}

export function BatchMark({ batch }: { batch: Batch }): ReactNode {
  const { state, health, counts, pausedFiles } = batch;
  const { waitingFor, stranded } = useBatchWait(batch);
  const doubt = findBatchDoubt(batch);
  if (doubt) return <Mark {...DOUBT_LOOKS[doubt]} label={describeBatchState(batch)} />;
  if (state === 'finished' || health === 'folder-missing')
    return <Mark {...ENDED_LOOKS[health]} label={describeBatchState(batch)} />;
  if (state === 'working' && (counts.running === 0 ? waitingFor : pausedFiles >= counts.running || stranded))
    return <Mark icon={Clock} tone="muted" label="Waiting" />;
  return <Mark {...LOOKS[state]} label={describeBatchState(batch)} />;
}

export function BatchBar({ batch }: { batch: Batch }): ReactNode {
  const { counts, total, totalWithRefused, state } = batch;
  const size = Math.max(1, totalWithRefused);
  // Some of them may be among the files of an earlier command.
  const warned = Math.min(batch.warned, batch.done);
  const skipped = Math.min(batch.skipped, batch.done - warned);
  const parts = [
    [
      batch.done - warned - skipped,
      state === 'working' || state === 'scanning' ? 'bg-active' : 'bg-success-mark',
    ],
    [warned, 'bg-warning'],
    [skipped, 'bg-muted/45'],
    [batch.partlyDone, batch.pausedFiles < counts.running ? 'bg-active/50' : 'bg-muted/45'],
    // What is not done is at the far end, so that the bar is filled as far as the percentage says.
    [0, 'flex-1'],
    [batch.earlier, 'bg-warning/45'],
    [totalWithRefused - total, 'bg-warning/70'],
    [counts.failed, 'bg-danger'],
  ] as const;
  return (
    <ProgressBar
      aria-label={`Progress of ${batch.name}`}
      value={batch.done}
      maxValue={size}
      valueLabel={formatBatchProgress(batch)}
      className="flex h-1.5 overflow-hidden rounded-full bg-line"
    >
      {parts.map(([count, colour], index) => (
        <div
          key={index}
          style={{ width: `${(count / size) * 100}%`, minWidth: count > 0 ? 3 : 0 }}
          className={`${colour} motion-safe:transition-[width]`}
        />
      ))}
    </ProgressBar>
  );
}
