import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { useKeptState } from '../../ui/kept-state.ts';
import { Loaded } from '../../ui/states.tsx';
import { showToast, useToastedAction } from '../../ui/toasts.tsx';
import { BackupList } from './backup-list.tsx';
import { FileDialog } from './file-dialog.tsx';
import { RestoreDialog } from './restore-dialog.tsx';
import type { RestoreSource } from './restore-dialog.tsx';
import { Setting } from './setting.tsx';

function BackUpDialog({ onClose }: { onClose: () => void }): ReactNode {
  const create = useAction('backups.create', {
    onSuccess({ file }) {
      onClose();
      showToast(`Backed up to ${file}`);
    },
  });
  return (
    <FileDialog
      title="Back up to a file"
      kind="new file"
      verb="Back up"
      action={create}
      onSubmit={(file) => create.mutate({ file })}
      onClose={onClose}
    >
      Jobs keep running during the backup. The file holds your commands and their variables, so keep it
      private.
    </FileDialog>
  );
}

export function Backups(): ReactNode {
  const backups = useRead('backups.list', {});
  const create = useToastedAction('backups.create', () => showToast('Backed up.'));
  const [source, setSource] = useState<RestoreSource | null>(null);
  const [saving, setSaving] = useKeptState('backup file dialog', false);
  return (
    <>
      <Setting name="In the data folder" about="A backup holds jobs, schedules and history, but no output.">
        <Button isPending={create.isPending} onPress={() => create.mutate({})}>
          Back up now
        </Button>
      </Setting>
      <div className="mb-1.5">
        <Loaded query={backups}>
          {(list) =>
            list.length > 0 ? (
              <BackupList backups={list} onRestore={setSource} />
            ) : (
              <p className="rounded-md bg-sunken px-3 py-1.5 text-muted">No backup yet.</p>
            )
          }
        </Loaded>
      </div>
      <Setting name="Elsewhere" about="A copy on another disk survives if this disk fails.">
        <Button onPress={() => setSaving(true)}>Back up to a file…</Button>
        <Button onPress={() => setSource('file')}>Restore from a file…</Button>
      </Setting>
      {saving && <BackUpDialog onClose={() => setSaving(false)} />}
      {source && <RestoreDialog source={source} onClose={() => setSource(null)} />}
    </>
  );
}
