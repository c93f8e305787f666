import { desktop } from '../../data/connection.ts';
import { showErrorToast } from '../../ui/toasts.tsx';
import { proposeFolder, proposePaste } from './editor-dialogs.tsx';
import { batchDialog } from './opened-dialog.ts';

export function beginBatch(folder: string): void {
  proposeFolder(folder);
  batchDialog.set({ type: 'new' });
}

export function beginList(): void {
  proposePaste();
  batchDialog.set({ type: 'new' });
}

export function chooseFolder(): void {
  if (!desktop) return batchDialog.set({ type: 'new' });
  desktop.pickPath('folder').then((folder) => folder !== null && beginBatch(folder), showErrorToast);
}
