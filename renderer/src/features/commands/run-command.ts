import { describeRecovery, HOUR, parseConsoleAddress } from '@lull/core/internal/contract';
import type { ConsoleCommandId, WindowRequest } from '@lull/core/internal/contract';
import { flushSync } from 'react-dom';
import { call } from '../../data/connection.ts';
import { goTo, openAddress } from '../../navigation/current-screen.ts';
import type { ScreenName, Target } from '../../navigation/current-screen.ts';
import { showToast, showErrorToast } from '../../ui/toasts.tsx';
import { batchDialog } from '../batches/opened-dialog.ts';
import { startDrain } from '../drain/start-drain.ts';
import { beginAdding } from '../jobs/begin-adding.ts';
import { focusFind } from '../output/find-focus.ts';
import { scheduleDialog } from '../schedules/opened-dialog.ts';
import { isStarterDialogOpen } from '../schedules/starter-button.tsx';
import { workflowDialog } from '../workflows/opened-dialog.ts';
import { openLatestFailure } from './latest-failure.ts';
import { askedCommand, commandDialog } from './opened-dialog.ts';
import type { BroadCommand } from './opened-dialog.ts';

/** Also moves the focus, so that Tab continues from the top of the new screen. */
export function jumpTo(screen: ScreenName, target?: Target): void {
  flushSync(() => goTo(screen, target));
  document.querySelector('main')?.focus();
}

function searchList(): void {
  const box = document.querySelector<HTMLElement>('main :is([type=search], [role=combobox])');
  if (box) box.focus();
  else commandDialog.set('palette');
}

/** Drains a queue, or all of them, and shows it. */
export function showAndDrain(queue?: string): void {
  jumpTo('Queues', { queue });
  startDrain(queue).catch(showErrorToast);
}

const ACTIONS: Record<ConsoleCommandId, () => unknown> = {
  'new-job': () => beginAdding('job'),
  'new-queue': () => beginAdding('queue'),
  'new-schedule': () => scheduleDialog.set({ type: 'new' }),
  'set-up-backup': () => isStarterDialogOpen.set(true),
  'import-crontab': () => scheduleDialog.set({ type: 'import' }),
  'new-batch': () => batchDialog.set({ type: 'new' }),
  'new-workflow': () => workflowDialog.set({ type: 'write' }),

  overview: () => jumpTo('Overview'),
  queues: () => jumpTo('Queues'),
  batches: () => jumpTo('Batches'),
  schedules: () => jumpTo('Schedules'),
  missed: () => jumpTo('Missed'),
  workflows: () => jumpTo('Workflows'),
  notices: () => jumpTo('Notices'),
  recovery: () => jumpTo('Recovery'),
  system: () => jumpTo('System'),
  search() {
    jumpTo('Search');
    searchList();
  },
  settings: () => jumpTo('Settings'),
  back: () => history.back(),
  forward: () => history.forward(),
  'slowed-schedules': () => jumpTo('Schedules', { sort: 'slowdown' }),
  'late-runs': () => jumpTo('Overview', { late: 'yes' }),
  week: () => jumpTo('System'),
  'failed-jobs': () => jumpTo('Queues', { jobState: 'failed' }),
  'latest-failure': openLatestFailure,

  drain: () => askedCommand.set('drain'),
  async recover() {
    jumpTo('Recovery');
    showToast(describeRecovery(await call('recoveries.run', {})));
  },
  pause: () => call('activity.pause', { forMs: HOUR }),
  resume: () => call('activity.resume', {}),

  palette: () => commandDialog.set('palette'),
  filter: () => focusFind() || searchList(),
  shortcuts: () => commandDialog.set('shortcuts'),
};

let opener: Element | null = null;
commandDialog.subscribe(() => {
  if (commandDialog.get()) opener = document.activeElement;
});

/**
 * Closes the palette or the list of shortcuts synchronously. Until then the page is inert, and nothing in
 * it can take the focus.
 */
export function leaveCommandDialog(): void {
  if (!commandDialog.get()) return;
  flushSync(() => commandDialog.set(null));
  if (opener instanceof HTMLElement) opener.focus();
}

export function isDialogOrMenuOpen(): boolean {
  return document.querySelector('[role$=dialog], [role=menu]') !== null;
}

function runUnlessInDialog(action: () => unknown): void {
  leaveCommandDialog();
  // Leaving the screen would close the dialog and lose what was typed in it.
  if (isDialogOrMenuOpen()) showToast('Close the dialog first.');
  else Promise.resolve(action()).catch(showErrorToast);
}

export function runCommand(id: ConsoleCommandId): void {
  if (id !== commandDialog.get()) runUnlessInDialog(ACTIONS[id]);
}

/** From a native menu, a clicked notification or `lull open`. */
export function runRequest(request: WindowRequest): void {
  if ('command' in request) runCommand(request.command);
  else runUnlessInDialog(() => openAddress(parseConsoleAddress(request.address)));
}

export function runConfirmed(id: BroadCommand): void {
  flushSync(() => askedCommand.set(null));
  if (id === 'drain') showAndDrain();
  else runCommand(id);
}
