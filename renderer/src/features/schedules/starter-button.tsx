import { HardDrive } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { createKeptState } from '../../ui/kept-state.ts';

/** The dialog is in `starters`, which opens this folder's editor and so cannot be imported here. */
export const isStarterDialogOpen = createKeptState('starter dialog', false);

/** With `shrinks`, only its icon is shown in a narrow screen. */
export function StarterButton({ shrinks = false }: { shrinks?: boolean }): ReactNode {
  return (
    <Button icon={HardDrive} aria-label="Set up a backup" onPress={() => isStarterDialogOpen.set(true)}>
      <span className={shrinks ? '@max-xl:hidden' : ''}>Set up a backup</span>
    </Button>
  );
}
