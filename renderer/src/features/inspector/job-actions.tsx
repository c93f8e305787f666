import type { Job } from '@lull/core/internal/contract';
import { useRef } from 'react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { ActionMenu } from '../../ui/menu.tsx';
import { useNow } from '../../ui/time.tsx';
import { jobActions } from '../jobs/job-actions.ts';

export function JobActions({ job }: { job: Job }): ReactNode {
  // A job's delay ends without a push.
  useNow();
  const actions = jobActions(job);
  const buttons = actions.filter(({ hasButton }, index) => index === 0 || hasButton);
  const others = actions.filter((action) => !buttons.includes(action));
  // The first click of a double click changes the job, and another button takes the place of the one that it pressed.
  const clicks = useRef(0);

  return (
    <div className="flex items-center gap-2" onMouseDownCapture={({ detail }) => (clicks.current = detail)}>
      {buttons.map(({ label, icon, run }) => (
        <Button
          key={label}
          icon={icon}
          onPress={({ pointerType }) => (pointerType !== 'mouse' || clicks.current < 2) && run()}
        >
          {label}
        </Button>
      ))}
      {others.length > 0 && <ActionMenu name={`job ${job.id}`} actions={others} />}
    </div>
  );
}
