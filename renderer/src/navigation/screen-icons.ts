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
import type { ScreenName } from './current-screen.ts';

export const SCREEN_ICONS: Record<ScreenName, LucideIcon> = {
  Overview: ChartNoAxesGantt,
  Queues: Layers,
  Batches: Folders,
  Schedules: CalendarClock,
  Missed: CalendarX,
  Workflows: Workflow,
  Notices: Bell,
  Recovery: LifeBuoy,
  System: Cpu,
  Settings,
};
