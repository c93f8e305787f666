import type { JobState } from '@lull/core/internal/contract';
import { closeInspector } from './inspected.ts';
import { createSharedState, useSharedState } from '../ui/shared-state.ts';

/** In the order of the sidebar. */
export const SCREEN_NAMES = [
  'Overview',
  'Queues',
  'Batches',
  'Schedules',
  'Missed',
  'Workflows',
  'Notices',
  'Recovery',
  'System',
  'Settings',
] as const;
export type ScreenName = (typeof SCREEN_NAMES)[number];

/** What a screen opens on. It takes the parts that mean something to it. */
export interface Target {
  /** Opens the dialog for a new one. */
  adding?: 'job' | 'queue';
  queue?: string;
  schedule?: string;
  batch?: string;
  workflowId?: number;
  missId?: number;
  jobState?: JobState;
}

interface Place {
  screen: ScreenName;
  target: Target;
  /** Tells one arrival from the next, so that a screen starts afresh on its new target. */
  visit: number;
}

const place = createSharedState<Place>({ screen: 'Overview', target: {}, visit: 0 });

export function goTo(screen: ScreenName, target: Target = {}): void {
  closeInspector();
  place.set({ screen, target, visit: place.get().visit + 1 });
}

export function usePlace(): Place {
  return useSharedState(place);
}
