import type { JobState } from '@lull/core/internal/contract';
import { createSharedState, useSharedState } from '../ui/shared-state.ts';
import { dismissErrorToast } from '../ui/toast-state.ts';
import { closeInspector } from './inspected.ts';
import type { SCREEN_ICONS } from './screen-icons.ts';

export type ScreenName = keyof typeof SCREEN_ICONS;

/** What a screen shows when it opens. Each screen ignores the fields that do not apply to it. */
export interface Target {
  /** Opens the New job or the New queue dialog. */
  adding?: 'job' | 'queue';
  queue?: string;
  schedule?: string;
  batch?: string;
  workflowId?: number;
  missId?: number;
  jobState?: JobState;
}

interface CurrentScreen {
  screen: ScreenName;
  target: Target;
  /** Increases with each navigation, so that a screen is remounted with its new target. */
  visit: number;
}

const current = createSharedState<CurrentScreen>({ screen: 'Overview', target: {}, visit: 0 });

export function goTo(screen: ScreenName, target: Target = {}): void {
  closeInspector();
  dismissErrorToast();
  current.set({ screen, target, visit: current.get().visit + 1 });
}

export function useCurrentScreen(): CurrentScreen {
  return useSharedState(current);
}
