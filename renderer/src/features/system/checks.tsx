import type { Check } from '@lull/core/internal/contract';
import { CircleCheck, CircleX, Stethoscope, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Mark } from '../../ui/mark.tsx';
import type { Look } from '../../ui/mark.tsx';
import { ErrorNote } from '../../ui/states.tsx';
import { RepairButton } from './repair-button.tsx';

const NAMES: Record<Check['name'], string> = {
  remote: 'Redis',
  catalog: 'Catalog',
  backup: 'Backup',
  disk: 'Disk',
  path: 'PATH',
  idle: 'Idle source',
  autostart: 'Autostart',
};

const STATUSES: Record<Check['status'], Look & { children: string }> = {
  ok: { icon: CircleCheck, tone: 'success', children: 'OK' },
  warning: { icon: TriangleAlert, tone: 'warning', children: 'Warning' },
  failed: { icon: CircleX, tone: 'danger', children: 'Failed' },
};

/** In place of a hint that names a command, where the console can do the same. */
const HINTS: Partial<Record<Check['name'], string>> = {
  backup: 'Backups are made and turned on under Settings.',
  idle: 'Give idle queues a maximum wait, under Queues.',
};

function Advice({ check, onRepairScreen }: { check: Check; onRepairScreen: boolean }): ReactNode {
  const { name, message, hint } = check;
  if (name === 'catalog' && hint?.includes('lull restore'))
    return onRepairScreen ? (
      <span className="text-muted">Choose one of the options above.</span>
    ) : (
      <div className="mt-1">
        <RepairButton damage={message} />
      </div>
    );
  const own = hint?.includes(': lull ') ? HINTS[name] : undefined;
  return <span className="whitespace-pre-line text-muted">{own ?? hint}</span>;
}

/** `onRepairScreen`: the options for repairing the catalog are already shown. */
export function Checks({ onRepairScreen = false }: { onRepairScreen?: boolean }): ReactNode {
  const doctor = useAction('doctor');
  return (
    <>
      <div className="flex items-center gap-3">
        <Button icon={Stethoscope} isPending={doctor.isPending} onPress={() => doctor.mutate({})}>
          Run checks
        </Button>
        <p className="text-muted">
          {doctor.isPending ? 'Checking…' : 'The catalog, backups, disk, PATH, idle source and autostart.'}
        </p>
      </div>
      {doctor.error && <ErrorNote error={doctor.error} className="mt-2" />}
      <div aria-live="polite">
        {doctor.data && (
          <ul aria-label="Results" className="mt-2 flex flex-col gap-1">
            {doctor.data.checks.map((check, index) => (
              <li key={index} className="grid grid-cols-[7.5rem_5rem_minmax(0,1fr)] items-start gap-x-3">
                <span className="text-muted">{NAMES[check.name]}</span>
                <Mark {...STATUSES[check.status]} />
                <div className="wrap-anywhere">
                  {check.message} <Advice check={check} onRepairScreen={onRepairScreen} />
                </div>
              </li>
            ))}
          </ul>
        )}
      </div>
    </>
  );
}
