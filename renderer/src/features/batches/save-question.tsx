import { changesCommand, describeChangedValues, describeEarlier, plural } from '@lull/core/internal/contract';
import type { BatchChange, BatchPreview, ItemNoun } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Confirm, Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { Code } from '../../ui/layout.tsx';

/** How the user chose to save. `name` is that of the batch to continue. */
export interface Answer {
  redo?: boolean;
  name?: string;
}

const offersRedo = ({ changes, earlier }: BatchPreview): boolean =>
  earlier > 0 && changes.some(changesCommand);

/** An edit's own changes are no surprise, but those that a new batch makes to an old one are. */
export function needsQuestion(preview: BatchPreview, isNew: boolean): boolean {
  return offersRedo(preview) || (isNew && preview.changes.length + preview.maybeMoved.length > 0);
}

function Change({ change }: { change: BatchChange }): ReactNode {
  const [from, to] = describeChangedValues(change);
  const show = (value: string): ReactNode =>
    ['command', 'http'].includes(change.field) ? <Code>{value}</Code> : value;
  return (
    <tr className="border-t align-baseline">
      <th scope="row" className="px-2.5 py-1.5 text-left font-medium">
        {change.label}
      </th>
      <td className="px-2.5 py-1.5 wrap-anywhere text-muted">{show(from)}</td>
      <td className="px-2.5 py-1.5 wrap-anywhere">{show(to)}</td>
    </tr>
  );
}

function Changes({ changes }: { changes: BatchChange[] }): ReactNode {
  return (
    <div className="rounded-md border bg-sunken">
      <table aria-label="Changes" className="w-full table-fixed">
        <thead className="text-left text-small text-muted *:*:px-2.5 *:*:py-1 *:*:font-normal">
          <tr>
            <th className="w-1/4">Setting</th>
            <th>Now</th>
            <th>After saving</th>
          </tr>
        </thead>
        <tbody>
          {changes.map((change) => (
            <Change key={change.field} change={change} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface Props {
  preview: BatchPreview;
  noun: ItemNoun;
  isNew: boolean;
  onAnswer: (answer: Answer) => void;
  onClose: () => void;
}

export function SaveQuestion({ preview, noun, isNew, onAnswer, onClose }: Props): ReactNode {
  const { name, changes, toUpdate, earlier } = preview;
  const [moved] = preview.maybeMoved;
  if (moved !== undefined) {
    return (
      <Confirm
        title={`Is this the folder of ${moved}?`}
        verb="Continue it here"
        alternative={<Button onPress={() => onAnswer({})}>Start a new batch</Button>}
        onConfirm={() => onAnswer({ name: moved })}
        onClose={onClose}
      >
        That batch has the same command, and its folder is missing. If it continues here, with these settings,
        its done files stay done. A new batch runs every file.
      </Confirm>
    );
  }
  const redo = offersRedo(preview);
  const title = isNew ? `Change the existing batch ${name}?` : `Redo the ${noun}s that are done?`;
  return (
    <Dialog role="alertdialog" width="wide" title={title} onClose={onClose}>
      <div className="flex flex-col gap-3 overflow-y-auto px-4 pb-4">
        <Changes changes={changes} />
        <p className="text-muted empty:hidden">
          {toUpdate > 0 && `${plural(toUpdate, `waiting ${noun}`)} will take the changes. `}
          {redo &&
            `${describeEarlier(earlier, noun)}. You can also redo that work later, from the batch’s page. `}
          {isNew &&
            'To leave that batch as it is, go back and give this one another name, under More options.'}
        </p>
      </div>
      <DialogFooter>
        <Button onPress={onClose}>Go back</Button>
        <Button variant={redo ? undefined : 'primary'} onPress={() => onAnswer({})}>
          {redo ? 'Save without redoing' : 'Change and run'}
        </Button>
        {redo && (
          <Button variant="primary" onPress={() => onAnswer({ redo })}>
            Save and redo {plural(earlier, noun)}
          </Button>
        )}
      </DialogFooter>
    </Dialog>
  );
}
