import type { Job } from '@lull/core/internal/contract';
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

  return (
    <div className="@container flex min-w-0 flex-1 items-center justify-end gap-2">
      {buttons.map(({ label, icon, run }, index) => (
        <Button key={label} icon={icon} onPress={() => run()}>
          {/* A narrow inspector has no room for the words, and those of the first go last. */}
          <span className={index > 0 ? '@max-[310px]:sr-only' : '@max-[220px]:sr-only'}>{label}</span>
        </Button>
      ))}
      {others.length > 0 && <ActionMenu name={`job ${job.id}`} actions={others} />}
    </div>
  );
}
