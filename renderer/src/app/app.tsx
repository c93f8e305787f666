import { useEffect } from 'react';
import type { ReactNode } from 'react';
import { BatchDialog } from '../features/batches/batch-dialog.tsx';
import { FolderDrop } from '../features/batches/folder-drop.tsx';
import { Commands } from '../features/commands/commands.tsx';
import { Inspector } from '../features/inspector/inspector.tsx';
import { CancelJobDialog } from '../features/jobs/cancel-job-dialog.tsx';
import { EditJobDialog } from '../features/jobs/edit-job-dialog.tsx';
import { RemovedQueueDialog } from '../features/jobs/retry.tsx';
import { useLinkPath } from '../features/notices/use-link-path.ts';
import { ScheduleDialog } from '../features/schedules/schedule-dialog.tsx';
import { StarterDialog } from '../features/starters/starter-dialog.tsx';
import { RestoredBanner } from '../features/settings/restored-banner.tsx';
import { WorkflowDialog } from '../features/workflows/workflow-dialog.tsx';
import { followHistory, useCurrentScreen } from '../navigation/current-screen.ts';
import { followPageFocus } from '../ui/page-focus.ts';
import { Toast } from '../ui/toasts.tsx';
import { ErrorBoundary } from './error-boundary.tsx';
import { SCREENS } from './screens.ts';
import { Sidebar } from './sidebar.tsx';
import { StaleBanner, useLostEngine } from './stale-banner.tsx';
import { StatusBar } from './status-bar.tsx';

/** The pressed link is unmounted with the previous screen, which would leave nothing focused. */
function restoreFocus(main: HTMLElement | null): void {
  if (document.activeElement === document.body) main?.focus();
}

export function App(): ReactNode {
  const { screen, visit } = useCurrentScreen();
  useEffect(followPageFocus, []);
  useEffect(followHistory, []);
  useLinkPath();
  const lostEngine = useLostEngine();
  const Current = SCREENS[screen];
  return (
    <div className="flex h-full flex-col phone:pb-13">
      {/* Unless it is clipped, text for screen readers far down a screen lets the whole frame scroll. */}
      <div
        className={`relative flex min-h-0 flex-1 overflow-y-clip ${lostEngine ? '[&>main]:grayscale' : ''}`}
      >
        <Sidebar current={screen} />
        <ErrorBoundary key={visit}>
          <main
            ref={visit > 0 ? restoreFocus : undefined}
            tabIndex={-1}
            className="@container flex min-w-100 flex-1 flex-col outline-none one-pane:min-w-0 one-pane:has-[+aside]:invisible"
          >
            <Current />
          </main>
          <Inspector />
          <ScheduleDialog />
          <StarterDialog />
          <BatchDialog />
          <WorkflowDialog />
          <RemovedQueueDialog />
          <EditJobDialog />
          <CancelJobDialog />
        </ErrorBoundary>
      </div>
      {lostEngine && <StaleBanner error={lostEngine} />}
      <RestoredBanner />
      <StatusBar />
      <Toast />
      <FolderDrop />
      <Commands />
    </div>
  );
}
