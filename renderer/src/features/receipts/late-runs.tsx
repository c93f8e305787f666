import type { LateRun } from '@lull/core/internal/contract';
import { MAX_LATE_RUNS } from '@lull/core/internal/contract';
import { Clock } from 'lucide-react';
import type { ReactNode } from 'react';
import { ListBox, ListBoxItem } from 'react-aria-components';
import { flushSync } from 'react-dom';
import { useRead } from '../../data/calls.ts';
import { flagField, useAddressField, writeField } from '../../navigation/address-field.ts';
import { inspectAndFocus } from '../../navigation/inspected.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Relative } from '../../ui/time.tsx';
import { ReceiptBar } from './receipt-bar.tsx';

const LATE_FIELD = { ...flagField('late'), filters: false };

/** Call on the Overview, which has the dialog. */
export const openLateRuns = (): void => writeField(LATE_FIELD, true);
const close = (): void => writeField(LATE_FIELD, false);

function openJob(jobId: number): void {
  // Until the dialog has gone, the page is inert and the inspector cannot take the focus.
  flushSync(close);
  inspectAndFocus(jobId);
}

function Row({ run: { jobId, schedule, zone, receipt } }: { run: LateRun }): ReactNode {
  return (
    <ListBoxItem
      id={jobId}
      textValue={schedule}
      className="flex cursor-default flex-col gap-1 border-t px-4 pt-2 pb-3 -outline-offset-2 hover:bg-hover"
    >
      <span className="flex items-baseline justify-between gap-3">
        <span className="truncate font-medium">{schedule}</span>{' '}
        <span className="shrink-0 text-small text-muted">
          due <Relative time={receipt.dueAt} zone={zone} />
        </span>
      </span>{' '}
      <span className="wrap-anywhere">{receipt.summary}</span>
      <ReceiptBar receipt={receipt} />
    </ListBoxItem>
  );
}

function LateRunsDialog(): ReactNode {
  const query = useRead('receipts.late', { limit: MAX_LATE_RUNS }, { ages: true, forget: true });
  return (
    <Dialog width="wide" title="Late runs" onClose={close}>
      <Loaded query={query}>
        {({ items, more }) =>
          items.length === 0 ? (
            <Empty icon={Clock} title="No run was late">
              No scheduled run of the last 7 days started more than a minute after it was due.
            </Empty>
          ) : (
            <>
              <p className="px-4 pb-2 text-muted">
                {more ? `The latest ${items.length} scheduled runs` : 'Scheduled runs of the last 7 days'}{' '}
                that were more than a minute late.
              </p>
              <ListBox
                aria-label="Late runs"
                // oxlint-disable-next-line jsx-a11y/no-autofocus -- The list is all that the dialog is for.
                autoFocus="first"
                onAction={(key) => openJob(Number(key))}
                className="min-h-0 overflow-y-auto outline-none"
              >
                {items.map((run) => (
                  <Row key={run.jobId} run={run} />
                ))}
              </ListBox>
            </>
          )
        }
      </Loaded>
      <DialogFooter>
        <Button onPress={close}>Close</Button>
      </DialogFooter>
    </Dialog>
  );
}

/** Lists the late runs with the reason for each, while the address asks for that. */
export function LateRuns(): ReactNode {
  return useAddressField(LATE_FIELD)[0] && <LateRunsDialog />;
}
