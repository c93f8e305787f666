import {
  Bell,
  CalendarClock,
  CalendarX,
  ChartNoAxesGantt,
  Cpu,
  Folders,
  Layers,
  LifeBuoy,
  Settings,
  Workflow,
} from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import { BatchesScreen } from '../features/batches/batches-screen.tsx';
import { MissedScreen } from '../features/missed/missed-screen.tsx';
import { NoticesScreen } from '../features/notices/notices-screen.tsx';
import { OverviewScreen } from '../features/overview/overview-screen.tsx';
import { QueuesScreen } from '../features/queues/queues-screen.tsx';
import { RecoveryScreen } from '../features/recovery/recovery-screen.tsx';
import { SchedulesScreen } from '../features/schedules/schedules-screen.tsx';
import { SettingsScreen } from '../features/settings/settings-screen.tsx';
import { SystemScreen } from '../features/system/system-screen.tsx';
import { WorkflowsScreen } from '../features/workflows/workflows-screen.tsx';
import type { ScreenName, Target } from '../navigation/place.ts';

interface ScreenEntry {
  icon: LucideIcon;
  component: ComponentType<{ target: Target }>;
}

export const SCREENS: Record<ScreenName, ScreenEntry> = {
  Overview: { icon: ChartNoAxesGantt, component: OverviewScreen },
  Queues: { icon: Layers, component: QueuesScreen },
  Batches: { icon: Folders, component: BatchesScreen },
  Schedules: { icon: CalendarClock, component: SchedulesScreen },
  Missed: { icon: CalendarX, component: MissedScreen },
  Workflows: { icon: Workflow, component: WorkflowsScreen },
  Notices: { icon: Bell, component: NoticesScreen },
  Recovery: { icon: LifeBuoy, component: RecoveryScreen },
  System: { icon: Cpu, component: SystemScreen },
  Settings: { icon: Settings, component: SettingsScreen },
};
