import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { WeekPicture } from './week-picture.tsx';

/** For a form, which going to System would close. */
export function WeekDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="This machine's week" width="wide" onClose={onClose}>
      <div className="overflow-y-auto px-4 pb-4">
        <WeekPicture />
      </div>
      <DialogFooter>
        <Button onPress={onClose}>Close</Button>
      </DialogFooter>
    </Dialog>
  );
}
