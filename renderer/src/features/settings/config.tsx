import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { call, saveText } from '../../data/connection.ts';
import { Button } from '../../ui/button.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { useKeptState } from '../../ui/kept-state.ts';
import { showToast, showErrorToast } from '../../ui/toasts.tsx';
import { Warnings } from '../../ui/warnings.tsx';
import { ApplyDialog } from './apply-dialog.tsx';
import { ConfigEditor } from './config-editor.tsx';
import type { OpenedConfig } from './config-editor.tsx';
import { Setting } from './setting.tsx';

/** Returns warnings about what could not be exported. */
async function exportConfig(batches: boolean): Promise<string[]> {
  const { text, warnings } = await call('config.export', { batches });
  if (!(await saveText('lull.yaml', text))) return [];
  showToast('Exported the config.');
  return warnings;
}

export function Config(): ReactNode {
  const exported = useMutation({ mutationFn: exportConfig, onError: showErrorToast });
  const [applying, setApplying] = useState(false);
  const [editing, setEditing] = useKeptState<OpenedConfig | null>('opened config', null);
  const open = useAction('config.export', {
    onSuccess: ({ text }) => setEditing({ opened: text }),
    onError: showErrorToast,
  });
  const [withBatches, setWithBatches] = useState(false);
  return (
    <div className="flex flex-col gap-1">
      <Setting
        name="Queues, schedules and channels"
        about="Export them to keep in git, or to move to another machine."
      >
        <div className="mr-2 flex">
          <Checkbox label="With batches" value={withBatches} onChange={setWithBatches} />
        </div>
        <Button isPending={exported.isPending} onPress={() => exported.mutate(withBatches)}>
          Export…
        </Button>
        <Button onPress={() => setApplying(true)}>Apply a file…</Button>
      </Setting>
      <Setting
        name="All of them as text"
        about="Change several at once, batches too, and see the difference first."
      >
        <Button isPending={open.isPending} onPress={() => open.mutate({ batches: true })}>
          Edit the config…
        </Button>
      </Setting>
      <Warnings warnings={exported.data ?? []} />
      {applying && (
        <ApplyDialog
          onEdit={(config) => {
            setApplying(false);
            setEditing(config);
          }}
          onClose={() => setApplying(false)}
        />
      )}
      {editing && <ConfigEditor config={editing} onClose={() => setEditing(null)} />}
    </div>
  );
}
