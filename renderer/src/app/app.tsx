import type { ReactNode } from 'react';
import { BatchDialog } from '../features/batches/batch-dialog.tsx';
import { FolderDrop } from '../features/batches/folder-drop.tsx';
import { Commands } from '../features/commands/commands.tsx';
import { Inspector } from '../features/inspector/inspector.tsx';
import { ScheduleDialog } from '../features/schedules/schedule-dialog.tsx';
import { RestoredBanner } from '../features/settings/restored-banner.tsx';
import { Toast } from '../ui/toasts.tsx';
import { WorkflowDialog } from '../features/workflows/workflow-dialog.tsx';
import { FaultBoundary } from './fault-boundary.tsx';
import { usePlace } from '../navigation/place.ts';
import { SCREENS } from './screens.ts';
import { Sidebar } from './sidebar.tsx';
import { StatusBar } from './status-bar.tsx';

/** A link goes with the screen it was on, and would leave the keyboard nowhere. */
function catchFocus(main: HTMLElement | null): void {
  if (document.activeElement === document.body) main?.focus();
}

export function App(): ReactNode {
  const { screen, target, visit } = usePlace();
  const Current = SCREENS[screen];
  return (
    <div className="flex h-full flex-col">
      <div className="flex min-h-0 flex-1">
        <Sidebar current={screen} />
        <FaultBoundary key={visit}>
          <main
            ref={visit > 0 ? catchFocus : undefined}
            tabIndex={-1}
            className="@container flex min-w-100 flex-1 flex-col outline-none"
          >
            <Current target={target} />
          </main>
          <Inspector />
          <ScheduleDialog />
          <BatchDialog />
          <WorkflowDialog />
        </FaultBoundary>
      </div>
      <RestoredBanner />
      <StatusBar />
      <Toast />
      <FolderDrop />
      <Commands />
    </div>
  );
}
