import { STATE_WORDS } from '@lull/core/internal/contract';
import type { WorkflowStep } from '@lull/core/internal/contract';
import { Circle, GitFork, Hand, Hourglass, ListOrdered, SquareTerminal } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { LabelledLook } from '../../ui/mark.tsx';
import { PAUSED, STATE_LOOKS } from '../jobs/state-mark.tsx';

export const TYPE_ICONS: Record<WorkflowStep['type'], LucideIcon> = {
  job: SquareTerminal,
  sleep: Hourglass,
  wait: Hand,
  parallel: GitFork,
  sequence: ListOrdered,
};

export function lookOf({ state, type, detail }: WorkflowStep): LabelledLook {
  if (state === 'upcoming') return { icon: Circle, tone: 'muted', label: 'Not started' };
  if (state === 'queued') return { ...STATE_LOOKS.pending, label: 'Queued' };
  // A running step waits for something only while its job is paused.
  if (state === 'running' && detail !== null) return PAUSED;
  if (state !== 'waiting') return { ...STATE_LOOKS[state], label: STATE_WORDS[state] };
  return {
    icon: type === 'wait' ? Hand : Hourglass,
    tone: 'active',
    label: type === 'sleep' ? 'Sleeping' : 'Waiting',
  };
}
