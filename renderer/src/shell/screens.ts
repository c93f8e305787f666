import { Cpu, Layers, LifeBuoy } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import { QueuesScreen } from '../queues/queues-screen.tsx';
import { RecoveryScreen } from '../recovery/recovery-screen.tsx';
import { SystemScreen } from '../system/system-screen.tsx';

export interface ScreenEntry {
  name: string;
  icon: LucideIcon;
  component: ComponentType;
}

/** In the order of the sidebar. The console opens on the first. */
export const SCREENS: [ScreenEntry, ...ScreenEntry[]] = [
  { name: 'Queues', icon: Layers, component: QueuesScreen },
  { name: 'Recovery', icon: LifeBuoy, component: RecoveryScreen },
  { name: 'System', icon: Cpu, component: SystemScreen },
];
