import { describeIdleDrain, formatPeriod } from '@lull/core/internal/contract';
import type { IdleDrain } from '@lull/core/internal/contract';
import { CircleAlert, Moon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { Pager, usePage } from '../../ui/pager.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Elapsed, useNow } from '../../ui/time.tsx';

function Item({ drain, highlighted }: { drain: IdleDrain; highlighted: boolean }): ReactNode {
  const { from, to, stopped, cause, failed } = drain;
  return (
    <li aria-current={highlighted} className={`border-t px-4 py-2 ${highlighted ? 'bg-selected' : ''}`}>
      <p className="flex justify-between gap-3 text-small text-muted tabular-nums">
        <span>
          {formatPeriod(from, to, useNow())}
          {cause === 'max-wait' && ' · after the maximum wait'}
        </span>
        <Elapsed from={from} to={stopped && to} />
      </p>
      <p className="flex gap-1.5">
        {failed > 0 && <CircleAlert className="mt-0.75 text-danger" />}
        {describeIdleDrain(drain)}
      </p>
    </li>
  );
}

interface Props {
  queue: string;
  highlightedId?: number;
  onClose: () => void;
}

export function IdleDrainsDialog({ queue, highlightedId, onClose }: Props): ReactNode {
  const page = usePage('idleDrains.list', { queue, limit: 50 });
  return (
    <Dialog width="wide" title={`Idle drains of ${queue}`} onClose={onClose}>
      <Loaded query={page.query}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={Moon} title="No idle drains yet">
              Each period in which this queue runs jobs while you are away is listed here.
            </Empty>
          ) : (
            <>
              <ul key={page.cursor} aria-label="Idle drains" className="overflow-y-auto">
                {items.map((drain) => (
                  <Item key={drain.id} drain={drain} highlighted={drain.id === highlightedId} />
                ))}
              </ul>
              <Pager label="Pages of idle drains" page={page} />
            </>
          )
        }
      </Loaded>
      <DialogFooter>
        <Button onPress={onClose}>Close</Button>
      </DialogFooter>
    </Dialog>
  );
}
