import {
  countStillMissed,
  formatCount,
  formatPeriod,
  MAX_BACKFILL,
  plural,
  rangeState,
} from '@lull/core/internal/contract';
import type { MissedRange, Output } from '@lull/core/internal/contract';
import { Play } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { useNow } from '../../ui/time.tsx';
import { showToast, useToastedAction } from '../../ui/toasts.tsx';
import { describeAdded } from '../schedules/wording.ts';

function showAdded(result: Output<'missed.run'>): void {
  showToast([describeAdded(result), ...result.warnings].join(' '));
}

function RunRange({ range, onClose }: { range: MissedRange; onClose: () => void }): ReactNode {
  const { id, schedule, count, first, last } = range;
  const now = useNow();
  const missing = countStillMissed(range);
  const run = useAction('missed.run', {
    onSuccess(result) {
      showAdded(result);
      onClose();
    },
  });
  const onlyLatest = (
    <Button isPending={run.isPending} onPress={() => run.mutate({ id, latest: 1 })}>
      Only the latest
    </Button>
  );
  return (
    <Confirm
      title={`Run what ${schedule} missed?`}
      verb={missing > MAX_BACKFILL ? `Run ${formatCount(MAX_BACKFILL)}` : `Run all ${formatCount(missing)}`}
      action={run}
      alternative={onlyLatest}
      onConfirm={() => run.mutate({ id, latest: count > MAX_BACKFILL ? MAX_BACKFILL : undefined })}
      onClose={onClose}
    >
      {plural(missing, 'run is', 'runs are')} missing from {formatPeriod(first, last, now, range.zone)}. Each
      gets its own job, for the time it was due.
      {missing > MAX_BACKFILL &&
        ` Lull adds at most ${plural(MAX_BACKFILL, 'run')} at once, the latest first.`}
    </Confirm>
  );
}

export function RangeActions({ range }: { range: MissedRange }): ReactNode {
  const { id, count } = range;
  const [confirming, setConfirming] = useState(false);
  const run = useToastedAction('missed.run', (result) => showAdded(result));
  const acknowledge = useToastedAction('missed.acknowledge');
  const stillMissed = countStillMissed(range) > 0;
  return (
    <div className="flex justify-end gap-1.5">
      {rangeState(range) === 'open' && (
        <Button
          small
          variant="quiet"

          onPress={() => acknowledge.mutate({ ids: [id] })}
        >
          Acknowledge
        </Button>
      )}
      {stillMissed && (
        <Button
          small
          icon={Play}
          isPending={run.isPending}
          onPress={() => (count > 1 ? setConfirming(true) : run.mutate({ id }))}
        >
          Run now
        </Button>
      )}
      {confirming && <RunRange range={range} onClose={() => setConfirming(false)} />}
    </div>
  );
}
