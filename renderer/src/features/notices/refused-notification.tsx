import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Warnings } from '../../ui/warnings.tsx';

/** Shown from a notification that the system refuses until one that it shows. */
export function RefusedNotification(): ReactNode {
  const refusal = useRead('app.lastReport', {}).data?.notificationRefusal;
  const isWanted = useRead('notices.settings', {}).data?.desktop;
  if (!refusal || !isWanted) return null;
  return (
    <div className="shrink-0 border-b px-4 py-2">
      <Warnings warnings={[refusal]} />
    </div>
  );
}
