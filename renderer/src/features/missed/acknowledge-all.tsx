import { plural } from '@lull/core/internal/contract';
import type { MissedFilter } from '@lull/core/internal/contract';
import { CheckCheck } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { showToast } from '../../ui/toasts.tsx';

function Confirmation({ filter, onClose }: { filter: MissedFilter; onClose: () => void }): ReactNode {
  const counts = useRead('missed.count', filter).data;
  const acknowledge = useAction('missed.acknowledge', {
    onSuccess({ changed }) {
      showToast(`Acknowledged ${plural(changed, 'range')}.`);
      onClose();
    },
  });
  const label = `Acknowledge ${counts ? plural(counts.ranges, 'range') : 'all'}`;
  return (
    <Confirm
      title={`${label}?`}
      verb={label}
      disabled={!counts?.ranges}
      action={acknowledge}
      onConfirm={() => acknowledge.mutate({ filter })}
      onClose={onClose}
    >
      {counts && `${plural(counts.occurrences, 'missed run')} will no longer need your attention.`}{' '}
      Acknowledged runs are still listed under All, and Run now still works.
    </Confirm>
  );
}

/** Acts on the ranges that were open when it was pressed, and on none recorded since. */
export function AcknowledgeAll({ filter }: { filter: MissedFilter }): ReactNode {
  const open = { ...filter, open: true };
  const newest = useRead('missed.list', { ...open, limit: 1 }).data?.items[0];
  const [upToId, setUpToId] = useState<number>();
  return (
    <>
      <Button icon={CheckCheck} isDisabled={!newest} onPress={() => setUpToId(newest?.id)}>
        Acknowledge all
      </Button>
      {upToId !== undefined && (
        <Confirmation filter={{ ...open, upToId }} onClose={() => setUpToId(undefined)} />
      )}
    </>
  );
}
