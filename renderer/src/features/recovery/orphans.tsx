import { plural } from '@lull/core/internal/contract';
import { TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { showToast } from '../../ui/toasts.tsx';

/** The timers that are orphaned now, whichever recovery found them. */
export function Orphans(): ReactNode {
  const count = useRead('workflows.orphans', {}).data?.count ?? 0;
  const [confirming, setConfirming] = useState(false);
  const purge = useAction('workflows.purgeOrphans', {
    onSuccess({ removed }) {
      setConfirming(false);
      showToast(`Purged ${plural(removed, 'orphaned timer')}.`);
    },
  });
  if (count === 0) return null;
  return (
    <section
      aria-label="Orphaned timers"
      className="flex shrink-0 items-center gap-2 border-b bg-warning-wash px-4 py-1.5"
    >
      <TriangleAlert className="text-warning" />
      <p className="mr-auto">
        <span className="font-medium">{plural(count, 'orphaned timer')}.</span> A timer whose workflow has no
        history never fires.
      </p>
      <Button onPress={() => setConfirming(true)}>Purge…</Button>
      {confirming && (
        <Confirm
          destructive
          title={`Purge ${plural(count, 'orphaned timer')}?`}
          verb={`Purge ${plural(count, 'timer')}`}
          action={purge}
          onConfirm={() => purge.mutate({})}
          onClose={() => setConfirming(false)}
        >
          This cannot be undone. Timers of workflows that have a history are not affected.
        </Confirm>
      )}
    </section>
  );
}
