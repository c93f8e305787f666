import type { Check } from '@lull/core/internal/contract';
import { CircleCheck, CircleX, Stethoscope, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { withoutCommands } from '../../data/hints.ts';
import { Button } from '../../ui/button.tsx';
import { Mark } from '../../ui/mark.tsx';
import type { LabelledLook } from '../../ui/mark.tsx';
import { ErrorNote } from '../../ui/states.tsx';
import { RepairButton } from './repair-button.tsx';

const NAMES: Record<Check['name'], string> = {
  remote: 'Redis',
  notices: 'Notices',
  pings: 'Pings',
  catalog: 'Catalog',
  backup: 'Backup',
  disk: 'Disk',
  path: 'PATH',
  profile: 'Login profile',
  time: 'Local time',
  idle: 'Idle source',
  power: 'Sleep and power',
  awake: 'Keeping awake',
  mounts: 'Shares',
  privacy: 'Privacy',
  autostart: 'Autostart',
  logout: 'Logout',
  engine: 'Engine',
};

const STATUSES: Record<Check['status'], LabelledLook> = {
  ok: { icon: CircleCheck, tone: 'success', label: 'OK' },
  warning: { icon: TriangleAlert, tone: 'warning', label: 'Warning' },
  failed: { icon: CircleX, tone: 'danger', label: 'Failed' },
};

/** Shown in place of the engine's hints, which name CLI commands. */
const HINTS: Record<Exclude<Check['code'], 'damaged' | undefined>, string> = {
  'backups-off': 'Turn them on under Settings.',
  'backup-late': 'A running engine makes one each day. You can make one now under Settings.',
  'channel-unproven': 'Check the channel and send it a test, under Notices.',
  'idle-unknown': 'Give idle queues a maximum wait, under Queues.',
  'service-program-missing':
    'Until the service is installed again, turn on "Start at login" in the app’s Settings.',
};

function Advice({ check, onRepairScreen }: { check: Check; onRepairScreen: boolean }): ReactNode {
  const { code, message, hint } = check;
  if (code === 'damaged')
    return onRepairScreen ? (
      <span className="text-muted">Choose one of the options above.</span>
    ) : (
      <div className="mt-1">
        <RepairButton damage={message} />
      </div>
    );

  return <span className="whitespace-pre-line text-muted">{code ? HINTS[code] : withoutCommands(hint)}</span>;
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
          {doctor.isPending
            ? 'Checking…'
            : 'The catalog, backups, disk, shares, PATH, idle source and autostart.'}
        </p>
      </div>
      {doctor.error && <ErrorNote error={doctor.error} className="mt-2" />}
      <div aria-live="polite">
        {doctor.data && (
          <ul aria-label="Results" className="mt-2 flex flex-col gap-1">
            {doctor.data.checks.map((check, index) => (
              <li
                key={index}
                className="grid grid-cols-[7.5rem_5rem_minmax(0,1fr)] items-start gap-x-3 @max-md:grid-cols-[1fr_5rem] @max-md:pb-1"
              >
                <span className="text-muted">{NAMES[check.name]}</span>
                <Mark {...STATUSES[check.status]} />
                <div className="wrap-anywhere @max-md:col-span-2">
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
