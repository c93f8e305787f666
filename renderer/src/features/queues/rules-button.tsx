import type { Queue } from '@lull/core/internal/contract';
import { Pencil } from 'lucide-react';
import { Fragment } from 'react';
import type { ReactNode } from 'react';
import type { BlankId } from './queue-draft.ts';
import { describeRules, partsOf, wordsOf } from './rule-sentences.ts';

/** A queue's rules on one line. Pressing it edits them, starting at the part that was under the pointer. */
export function RulesButton({
  queue,
  onEdit,
}: {
  queue: Queue;
  onEdit: (first?: BlankId) => void;
}): ReactNode {
  return (
    <button
      type="button"
      title={describeRules(queue)}
      aria-haspopup="dialog"
      onClick={({ target }) => onEdit((target as HTMLElement).dataset.blank as BlankId | undefined)}
      className="pointer-events-auto flex max-w-full items-center gap-1.5 rounded-xs text-small text-muted outline-offset-1 hover:text-ink"
    >
      <Pencil role="img" aria-label={`Edit the rules of ${queue.name}:`} className="p-px" />
      <span className="truncate">
        {partsOf(queue).map((part, index) => (
          <Fragment key={index}>
            {typeof part === 'string' ? (
              part
            ) : (
              <>
                <span
                  data-blank={part.id}
                  className="underline decoration-edge underline-offset-3 hover:decoration-ink"
                >
                  {wordsOf(part)}
                </span>
                {part.mark}
              </>
            )}{' '}
          </Fragment>
        ))}
      </span>
    </button>
  );
}
