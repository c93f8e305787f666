import { describeWaitingJobs } from '@lull/core/internal/contract';
import type { ConfigChange, ConfigResult } from '@lull/core/internal/contract';
import { CircleAlert, Minus, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Code } from '../../ui/layout.tsx';
import { Mark } from '../../ui/mark.tsx';
import type { LabelledLook } from '../../ui/mark.tsx';
import { Warnings } from '../../ui/warnings.tsx';

const ACTIONS: Record<ConfigChange['action'], LabelledLook> = {
  add: { icon: Plus, tone: 'success', label: 'Add' },
  update: { icon: Pencil, tone: 'active', label: 'Change' },
  remove: { icon: Minus, tone: 'danger', label: 'Remove' },
};

function Change({ change: { action, type, name, keys, waitingJobs } }: { change: ConfigChange }): ReactNode {
  return (
    <li className="grid grid-cols-[5rem_minmax(0,1fr)] items-start gap-x-2 px-3 py-1.5">
      <Mark {...ACTIONS[action]} />
      <p className="wrap-anywhere">
        <span className="text-muted">{type}</span> <span className="font-medium">{name}</span>
      </p>
      {keys.map(({ key, from, to }) => (
        <p key={key} className="col-start-2">
          <Code>
            <span className="text-muted">{key}: </span>
            {from !== null && <del className="text-muted">{from}</del>}
            {from !== null && to !== null && ' → '}
            {to !== null && <ins className="no-underline">{to}</ins>}
          </Code>
        </p>
      ))}
      {waitingJobs > 0 && (
        <p className="col-start-2 text-muted">{describeWaitingJobs(action, waitingJobs)}</p>
      )}
    </li>
  );
}

function Problems({ problems }: Pick<ConfigResult, 'problems'>): ReactNode {
  return (
    <div role="alert" className="rounded-md bg-danger-wash px-2.5 py-2">
      <p className="flex items-center gap-2 font-medium text-danger">
        <CircleAlert />
        Nothing is applied until the file is corrected.
      </p>
      <ul aria-label="Problems" className="pl-5.5">
        {problems.map(({ line, message }, index) => (
          <li key={index} className="mt-1 wrap-anywhere">
            <span className="font-medium tabular-nums">Line {line}:</span> {message}
          </li>
        ))}
      </ul>
    </div>
  );
}

export function ConfigDifference({
  result: { changes, problems, warnings },
}: {
  result: ConfigResult;
}): ReactNode {
  if (problems.length > 0) return <Problems problems={problems} />;
  return (
    <>
      <Warnings warnings={warnings} />
      {changes.length === 0 ? (
        <output>Everything already matches this file.</output>
      ) : (
        <ul aria-label="Changes" className="divide-y rounded-md border">
          {changes.map((change) => (
            <Change key={`${change.type} ${change.name}`} change={change} />
          ))}
        </ul>
      )}
    </>
  );
}
