import { isSamePage, parseConsoleAddress } from '@lull/core/internal/contract';
import type { ConsoleAddress, JobState } from '@lull/core/internal/contract';
import { currentAddress, setAddress, useAddress } from '../data/address.ts';
import type { HistoryMode } from '../data/address.ts';
import { topDialogCloser } from '../ui/open-dialogs.ts';
import { createSharedState, useSharedState } from '../ui/shared-state.ts';
import { dismissErrorToast } from '../ui/toast-state.ts';
import { rememberedFields } from './address-field.ts';
import { SCREEN_ICONS } from './screen-icons.ts';

export type ScreenName = keyof typeof SCREEN_ICONS;

export const SCREEN_NAMES = Object.keys(SCREEN_ICONS) as ScreenName[];

/** What a screen shows when it opens. Each key becomes a field of the address. */
export interface Target {
  queue?: string;
  schedule?: string;
  batch?: string;
  workflowId?: number;
  missId?: number;
  jobState?: JobState;
  [field: string]: string | number | undefined;
}

const FIELD_NAMES: Record<string, string> = { workflowId: 'workflow', missId: 'miss', jobState: 'state' };

/** Increases with each navigation, so that a screen is remounted. */
const visits = createSharedState(0);

function visit(address: ConsoleAddress, mode: HistoryMode): void {
  dismissErrorToast();
  visits.set(visits.get() + 1);
  setAddress(address, mode);
}

export function goTo(name: ScreenName, target: Target = {}, mode: HistoryMode = 'push'): void {
  const screen = name.toLowerCase();
  // What a link leads to may lie outside the remembered filters.
  const isLink = Object.keys(target).length > 0;
  const fields = Object.entries({ ...(!isLink && rememberedFields(screen)), ...target }).flatMap(
    ([key, value]) => (value === undefined ? [] : [[FIELD_NAMES[key] ?? key, String(value)] as const]),
  );
  visit({ screen, fields: Object.fromEntries(fields) }, mode);
}

export function openAddress(address: ConsoleAddress): void {
  visit(address, 'push');
}

function onHistoryMove(): void {
  const address = parseConsoleAddress(location.hash);
  // Leaving would drop a form without its question about unsaved changes.
  const closeDialog = topDialogCloser();
  if (closeDialog) {
    setAddress(currentAddress(), 'push');
    closeDialog();
  } else if (isSamePage(address, currentAddress())) setAddress(address, 'replace');
  else visit(address, 'replace');
}

/** Follows Back, Forward and an edited address. Returns a function that stops. */
export function followHistory(): () => void {
  addEventListener('popstate', onHistoryMove);
  return () => removeEventListener('popstate', onHistoryMove);
}

/** An address that names no screen shows the Overview. */
export function useCurrentScreen(): { screen: ScreenName; visit: number } {
  const screen = useAddress((address) => SCREEN_NAMES.find((name) => name.toLowerCase() === address.screen));
  return { screen: screen ?? 'Overview', visit: useSharedState(visits) };
}
