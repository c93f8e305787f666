import { formatCount, slotsOf } from '@lull/core/internal/contract';
import type { Queue } from '@lull/core/internal/contract';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAddressField } from '../../navigation/address-field.ts';
import { ADDING_FIELD } from '../../navigation/common-fields.ts';
import { Button } from '../../ui/button.tsx';
import { useKeptState } from '../../ui/kept-state.ts';
import { None } from '../../ui/layout.tsx';
import { Mark } from '../../ui/mark.tsx';
import type { LabelledLook } from '../../ui/mark.tsx';
import { ActionsCell, RowButton } from '../../ui/table.tsx';
import { Elapsed } from '../../ui/time.tsx';
import { useRemotes } from '../remote/use-remotes.ts';
import { QueueDialog } from './queue-dialog.tsx';
import type { BlankId } from './queue-draft.ts';
import { QueueMenu } from './queue-menu.tsx';
import { statusOf } from './queue-status.ts';
import { RulesButton } from './rules-button.tsx';

// As the table narrows, figures give way before the status does.
const FIGURE = 'px-2 text-right tabular-nums';
const OLDEST = `${FIGURE} w-22 @max-[44rem]:hidden`;
const THROUGHPUT = `${FIGURE} w-22 @max-3xl:hidden`;
const SLOTS = `${FIGURE} w-18 @max-lg:hidden`;

/** With more queues than this, each has one line and not two, so that the table need not scroll. */
const MAX_TALL_ROWS = 4;

/** Two short rows, whole queues, and then half a line of the next, which shows that there are more. */
const maxHeightFor = (rowPx: number): string => `calc(round(50% - 76px, ${rowPx}px) + 76px)`;

interface RowProps {
  name: string;
  /** The queues whose figures it adds up. */
  queues: Queue[];
  selected: boolean;
  onSelect: () => void;
  status?: LabelledLook;
  menu?: ReactNode;
  rules?: ReactNode;
  /** The rules are on a second line. Otherwise they follow the status, if there is room. */
  tall?: boolean;
}

function Row({ name, queues, selected, onSelect, status, menu, rules, tall }: RowProps): ReactNode {
  const sum = (figure: (queue: Queue) => number): string =>
    formatCount(queues.reduce((total, queue) => total + figure(queue), 0));
  const remotes = useRemotes();
  const count = (figure: 'used' | 'slots'): string =>
    sum((queue) => slotsOf(queue, remotes(queue.name))[figure]);
  const [oldest] = queues.flatMap((queue) => queue.oldestReadyAt ?? []).toSorted();
  return (
    <tr
      className={`relative border-t border-line/60 ${tall ? 'h-12.5 *:pb-5' : 'h-7.5'} ${selected ? 'bg-selected' : 'hover:bg-sunken'}`}
    >
      <th scope="row" className="pr-2 pl-4 text-left font-medium">
        <RowButton title={status && `${name}: ${status.label}`} aria-pressed={selected} onClick={onSelect}>
          {name}
        </RowButton>
      </th>
      <td className="px-2">
        <div className="grid-cols-[minmax(13rem,max-content)_minmax(1rem,1fr)] items-center gap-3 @4xl:grid">
          {status && <Mark {...status} />}
          {!tall && <div className="relative w-fit max-w-full @max-4xl:hidden">{rules}</div>}
        </div>
        {/* It runs under the figures. A cell that spanned them would bring back the columns that a narrow window hides. */}
        {tall && (
          <div className="pointer-events-none absolute right-4 bottom-1.25 left-4 @lg:left-30 @4xl:left-42">
            {rules}
          </div>
        )}
      </td>
      <td className={FIGURE}>{sum((queue) => queue.tally.pending)}</td>
      <td className={SLOTS}>
        {count('slots') === '0' ? (
          <None />
        ) : (
          <>
            {count('used')} <span className="text-muted">of {count('slots')}</span>
          </>
        )}
      </td>
      <td className={OLDEST}>{oldest ? <Elapsed from={oldest} /> : <None />}</td>
      <td className={THROUGHPUT}>{sum((queue) => queue.finishedLastHour)}</td>
      <ActionsCell>{menu}</ActionsCell>
    </tr>
  );
}

interface Props {
  queues: Queue[];
  /** Undefined for all queues. */
  selected: string | undefined;
  onSelect: (queue: string | undefined) => void;
  /** When the queues were read. */
  readAt: number;
}

export function QueueTable({ queues, selected, onSelect, readAt }: Props): ReactNode {
  const [adding, setAdding] = useAddressField(ADDING_FIELD);
  const [dialog, setDialog] = useKeptState<{ queue: Queue; first?: BlankId } | null>('edited queue', null);
  const remotes = useRemotes();
  const tall = queues.length <= MAX_TALL_ROWS;
  return (
    <div
      style={{ maxHeight: maxHeightFor(tall ? 50 : 30) }}
      className="shrink-0 scroll-pt-7.5 overflow-y-auto border-b"
    >
      <table aria-label="Queues" className="w-full table-fixed whitespace-nowrap">
        <thead className="sticky top-0 z-1 bg-surface text-small text-muted">
          <tr className="h-7.5 *:font-medium">
            <th className="w-28 pl-4 text-left @4xl:w-40">Queue</th>
            <th className="px-2 text-left">Status</th>
            <th className={`${FIGURE} w-16`}>Backlog</th>
            <th className={SLOTS}>Slots</th>
            <th className={OLDEST}>Oldest wait</th>
            <th className={THROUGHPUT} title="Jobs that finished in the last hour">
              Done in 1h
            </th>
            <td className="w-10 px-2 text-right @4xl:w-30">
              {' '}
              <Button
                small
                aria-label="New queue"
                variant="quiet"
                icon={Plus}
                onPress={() => setAdding('queue')}
                className="align-middle @max-4xl:px-1.25"
              >
                <span className="@max-4xl:hidden">New queue</span>
              </Button>
            </td>
          </tr>
        </thead>
        <tbody>
          <Row
            name="All queues"
            queues={queues}
            selected={selected === undefined}
            onSelect={() => onSelect(undefined)}
          />
          {queues.map((queue) => (
            <Row
              key={queue.name}
              name={queue.name}
              queues={[queue]}
              tall={tall}
              selected={queue.name === selected}
              onSelect={() => onSelect(queue.name)}
              status={statusOf(queue, remotes(queue.name), readAt)}
              menu={<QueueMenu queue={queue} onEdit={() => setDialog({ queue })} />}
              rules={<RulesButton queue={queue} onEdit={(first) => setDialog({ queue, first })} />}
            />
          ))}
        </tbody>
      </table>
      {(dialog || adding === 'queue') && (
        <QueueDialog
          {...dialog}
          taken={queues.map(({ name }) => name)}
          onCreated={onSelect}
          onClose={() => (dialog ? setDialog(null) : setAdding(''))}
        />
      )}
    </div>
  );
}
