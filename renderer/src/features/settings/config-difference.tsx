import { describeRemoval, describeWaitingJobs, formatCount } from '@lull/core/internal/contract';
import type { ConfigChange, ConfigItem, ConfigResult } from '@lull/core/internal/contract';
import { CircleAlert, Minus, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { forConsole } from '../../data/hints.ts';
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
  const removal = action === 'remove' && describeRemoval({ type, name });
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
      {removal && <p className="col-start-2 text-muted">{removal}</p>}
      {waitingJobs > 0 && (
        <p className="col-start-2 text-muted">{describeWaitingJobs(action, waitingJobs)}</p>
      )}
    </li>
  );
}

const NAMED_ITEMS = 8;

/** Such as `schedule backup, batch Photos and 3 more`. */
export function nameItems(items: ConfigItem[]): string {
  const named = items.slice(0, NAMED_ITEMS).map(({ type, name }) => `${type} ${name}`);
  const more = items.length - named.length;
  return new Intl.ListFormat('en-GB').format(more > 0 ? [...named, `${formatCount(more)} more`] : named);
}

const describeTakeOver = (conflicts: ConfigItem[]): string =>
  `This file changes ${nameItems(conflicts)}, made by hand or by another file. To apply it, let it take over all that it declares.`;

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
            <span className="font-medium tabular-nums">Line {line}:</span> {forConsole(message)}
          </li>
        ))}
      </ul>
    </div>
  );
}

export function ConfigDifference({
  result: { changes, problems, warnings, conflicts, leftAlone },
}: {
  result: ConfigResult;
}): ReactNode {
  if (problems.length > 0) return <Problems problems={problems} />;
  return (
    <>
      {conflicts.length > 0 && <p className="font-medium wrap-anywhere">{describeTakeOver(conflicts)}</p>}
      <Warnings warnings={warnings} />
      {changes.length === 0 ? (
        <output>
          {leftAlone.length > 0
            ? 'All that this file declares already matches it.'
            : 'Everything already matches this file.'}
        </output>
      ) : (
        <ul aria-label="Changes" className="divide-y rounded-md border">
          {changes.map((change) => (
            <Change key={`${change.type} ${change.name}`} change={change} />
          ))}
        </ul>
      )}
      {leftAlone.length > 0 && (
        <p className="text-muted wrap-anywhere">Not in the file, and left alone: {nameItems(leftAlone)}.</p>
      )}
    </>
  );
}
