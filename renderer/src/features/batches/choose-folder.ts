import { desktop } from '../../data/connection.ts';
import { showErrorToast } from '../../ui/toasts.tsx';
import { proposeFolder } from './editor-dialogs.tsx';
import { openBatchDialog } from './opened-dialog.ts';

export function beginBatch(folder: string): void {
  proposeFolder(folder);
  openBatchDialog({ type: 'new' });
}

export function chooseFolder(): void {
  if (!desktop) return openBatchDialog({ type: 'new' });
  desktop.pickPath('folder').then((folder) => folder !== null && beginBatch(folder), showErrorToast);
}
