import { LullError } from '@lull/core/internal/contract';
import { FolderDown } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import { desktop } from '../../data/connection.ts';
import { showErrorToast } from '../../ui/toasts.tsx';
import { beginBatch } from './choose-folder.ts';

function droppedFolder({ items }: DataTransfer): string {
  if (!desktop) {
    const hint = 'Choose New batch, and type its path on the machine where Lull runs.';
    throw new LullError('invalid', 'A browser cannot read the path of a dropped folder.', hint);
  }
  const [item, ...more] = [...items].filter(({ kind }) => kind === 'file');
  const file = item?.getAsFile();
  const path = file ? desktop.pathOfDropped(file) : '';
  if (path === '') throw new LullError('invalid', 'That is not a folder on this machine.');
  if (item?.webkitGetAsEntry()?.isFile)
    throw new LullError('invalid', `"${file?.name}" is a file.`, 'Drop the folder that holds it.');
  if (more.length > 0) throw new LullError('invalid', 'A batch has one folder.', 'Drop them one at a time.');
  return path;
}

/** Opens the New batch dialog for a folder that is dropped anywhere on the window. */
export function FolderDrop(): ReactNode {
  // A counter, because each element's dragenter fires before the previous element's dragleave.
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    function on(
      type: 'dragenter' | 'dragover' | 'dragleave' | 'drop',
      act?: (data: DataTransfer) => void,
    ): void {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        act?.(event.dataTransfer);
      };
      window.addEventListener(type, listener, { signal: listening.signal });
    }
    on('dragenter', () => setDepth((entered) => entered + 1));
    on('dragleave', () => setDepth((entered) => Math.max(0, entered - 1)));
    on('dragover');
    on('drop', (data) => {
      setDepth(0);
      try {
        beginBatch(droppedFolder(data));
      } catch (error) {
        showErrorToast(error);
      }
    });
    // An element unmounted during the drag never fires dragleave. Pointermove fires only after the drag ends.
    window.addEventListener('pointermove', () => setDepth(0), { signal: listening.signal });
    return () => listening.abort();
  }, []);

  if (depth === 0 || !desktop) return null;
  return (
    <div className="pointer-events-none fixed inset-2 z-40 flex flex-col items-center justify-center gap-1 rounded-xl border-2 border-dashed border-active bg-selected/95">
      <FolderDown className="mb-2 size-8! text-active" />
      <p className="text-headline font-semibold">Drop a folder to process its files</p>
      <p className="text-muted">Nothing runs until you press Start.</p>
    </div>
  );
}
