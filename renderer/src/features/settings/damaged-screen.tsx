import { formatTime, toErrorData } from '@lull/core/internal/contract';
import type { Backup } from '@lull/core/internal/contract';
import { DatabaseBackup } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { desktop } from '../../data/connection.ts';
import { Button } from '../../ui/button.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { useSharedState } from '../../ui/shared-state.ts';
import { Loaded } from '../../ui/states.tsx';
import { Relative } from '../../ui/time.tsx';
import { Toast, showErrorToast } from '../../ui/toasts.tsx';
import { Checks } from '../system/checks.tsx';
import { chosenDamage, useDamage } from '../system/damage.ts';
import { EngineLog } from '../system/engine-log.tsx';
import { BackupList } from './backup-list.tsx';
import { RestoreDialog } from './restore-dialog.tsx';
import type { RestoreSource } from './restore-dialog.tsx';
import { Setting } from './setting.tsx';

function BackupChoices({
  backups,
  onRestore,
}: {
  backups: Backup[];
  onRestore: (backup: Backup) => void;
}): ReactNode {
  const [last, ...earlier] = backups;
  if (!last) return <p className="py-1.5">The data folder holds no backup.</p>;
  const made = (
    <>
      Made {formatTime(last.at)}, <Relative time={last.at} />. Later changes are not in it.
    </>
  );
  return (
    <>
      <Setting name="The last good backup" about={made}>
        <Button variant="primary" onPress={() => onRestore(last)}>
          Restore this backup…
        </Button>
      </Setting>
      {earlier.length > 0 && (
        <div className="py-1.5">
          <p className="mb-1">Earlier backups</p>
          <BackupList backups={earlier} onRestore={onRestore} />
        </div>
      )}
    </>
  );
}

interface Props {
  title: string;
  message: string;
  /** The button that leaves the screen without changing anything. */
  leave: { label: string; run: () => void };
}

function DamagedScreen({ title, message, leave }: Props): ReactNode {
  const backups = useRead('backups.list', {});
  const [source, setSource] = useState<RestoreSource | null>(null);
  return (
    <main className="flex h-full flex-col items-center justify-center-safe overflow-y-auto p-6">
      <div className="flex w-full max-w-150 flex-col gap-3 *:border-t *:pt-3 *:first:border-t-0">
        <div role="alert">
          <h1 className="mb-1 flex items-center gap-2 text-headline font-semibold">
            <DatabaseBackup className="size-4.5! text-danger" />
            {title}
          </h1>
          <p className="wrap-anywhere">{message}</p>
          <p className="mt-1 text-muted">
            The catalog holds your jobs, schedules and history. Whichever option you choose, the damaged file
            is kept.
          </p>
        </div>
        <div>
          <Loaded query={backups}>{(list) => <BackupChoices backups={list} onRestore={setSource} />}</Loaded>
          <Setting name="A backup from elsewhere" about="One that you saved to a file.">
            <Button onPress={() => setSource('file')}>Restore from a file…</Button>
          </Setting>
          <Setting name="An empty catalog" about="With no jobs, schedules or history.">
            <Button onPress={() => setSource('nothing')}>Start afresh…</Button>
          </Setting>
        </div>
        <div>
          <Checks onRepairScreen />
        </div>
        <div>
          <Disclosure label="The engine's log">
            <div className="px-4 pt-2">
              <EngineLog />
            </div>
          </Disclosure>
        </div>
        <div className="flex justify-end gap-2">
          <Button variant="quiet" onPress={leave.run}>
            {leave.label}
          </Button>
          {desktop && (
            <Button variant="quiet" onPress={() => void desktop?.quit().catch(showErrorToast)}>
              Quit
            </Button>
          )}
        </div>
      </div>
      {source && <RestoreDialog source={source} onClose={() => setSource(null)} />}
      <Toast />
    </main>
  );
}

/** Renders the console, or the repair screen if the catalog is damaged. */
export function UnlessDamaged({ children }: { children: ReactNode }): ReactNode {
  const damage = useDamage();
  const chosen = useSharedState(chosenDamage);
  if (damage) {
    const { message } = toErrorData(damage.error);
    const leave = { label: 'Try again', run: damage.retry };
    return <DamagedScreen title="Lull cannot read its catalog" message={message} leave={leave} />;
  }
  if (chosen === null) return children;
  const leave = { label: 'Not now', run: () => chosenDamage.set(null) };
  return <DamagedScreen title="Part of the catalog is damaged" message={chosen} leave={leave} />;
}
