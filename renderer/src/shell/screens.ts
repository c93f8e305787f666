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
import { BatchesScreen } from '../batches/batches-screen.tsx';
import { MissedScreen } from '../missed/missed-screen.tsx';
import { NoticesScreen } from '../notices/notices-screen.tsx';
import { OverviewScreen } from '../overview/overview-screen.tsx';
import { QueuesScreen } from '../queues/queues-screen.tsx';
import { RecoveryScreen } from '../recovery/recovery-screen.tsx';
import { SchedulesScreen } from '../schedules/schedules-screen.tsx';
import { SettingsScreen } from '../settings/settings-screen.tsx';
import { SystemScreen } from '../system/system-screen.tsx';
import { WorkflowsScreen } from '../workflows/workflows-screen.tsx';
import type { ScreenName, Target } from './place.ts';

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
