import type { ComponentType } from 'react';
import { BatchesScreen } from '../features/batches/batches-screen.tsx';
import { MissedScreen } from '../features/missed/missed-screen.tsx';
import { NoticesScreen } from '../features/notices/notices-screen.tsx';
import { OverviewScreen } from '../features/overview/overview-screen.tsx';
import { QueuesScreen } from '../features/queues/queues-screen.tsx';
import { RecoveryScreen } from '../features/recovery/recovery-screen.tsx';
import { SchedulesScreen } from '../features/schedules/schedules-screen.tsx';
import { SearchScreen } from '../features/search/search-screen.tsx';
import { SettingsScreen } from '../features/settings/settings-screen.tsx';
import { SystemScreen } from '../features/system/system-screen.tsx';
import { WorkflowsScreen } from '../features/workflows/workflows-screen.tsx';
import type { ScreenName } from '../navigation/current-screen.ts';

export const SCREENS: Record<ScreenName, ComponentType> = {
  Overview: OverviewScreen,
  Queues: QueuesScreen,
  Batches: BatchesScreen,
  Schedules: SchedulesScreen,
  Missed: MissedScreen,
  Workflows: WorkflowsScreen,
  Notices: NoticesScreen,
  Recovery: RecoveryScreen,
  System: SystemScreen,
  Search: SearchScreen,
  Settings: SettingsScreen,
};
