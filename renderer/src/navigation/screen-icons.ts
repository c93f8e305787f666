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
  TextSearch,
  Workflow,
} from 'lucide-react';

/** Every screen, in the order of the sidebar. */
export const SCREEN_ICONS = {
  Overview: ChartNoAxesGantt,
  Queues: Layers,
  Batches: Folders,
  Schedules: CalendarClock,
  Missed: CalendarX,
  Workflows: Workflow,
  Notices: Bell,
  Recovery: LifeBuoy,
  System: Cpu,
  Search: TextSearch,
  Settings,
};
