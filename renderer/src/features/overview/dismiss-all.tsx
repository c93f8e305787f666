import { dismissalOf, plural } from '@lull/core/internal/contract';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';

function Confirmation({ onClose }: { onClose: () => void }): ReactNode {
  const count = useRead('attention.list', {}).data?.filter((item) => dismissalOf(item)).length;
  const dismiss = useAction('attention.dismiss', { onSuccess: onClose });
  const label = `Dismiss ${count === undefined ? 'all' : plural(count, 'failure')}`;
  return (
    <Confirm
      title={`${label}?`}
      verb={label}
      disabled={!count}
      action={dismiss}
      onConfirm={() => dismiss.mutate({ all: true })}
      onClose={onClose}
    >
      The work stays failed, and asks for your attention again if it fails again. What is overdue, waiting or
      missed stays in the list.
    </Confirm>
  );
}

export function DismissAll(): ReactNode {
  const [confirming, setConfirming] = useState(false);
  return (
    <>
      <Button small variant="quiet" className="mr-7.5 ml-auto phone:mr-0" onPress={() => setConfirming(true)}>
        Dismiss all…
      </Button>
      {confirming && <Confirmation onClose={() => setConfirming(false)} />}
    </>
  );
}
