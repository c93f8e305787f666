import {
  describeListOrigin,
  describeRepeats,
  LIST_SETTINGS,
  plural,
  STORED_LINES,
} from '@lull/core/internal/contract';
import type { Batch } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Code } from '../../ui/layout.tsx';

/** What the page of a list's batch has in place of its folder and patterns. */
export function listFacts({
  folder,
  list,
  spec: { from = STORED_LINES, colsep },
}: Batch): Record<string, ReactNode> {
  const notes = list
    ? [list.repeats > 0 && describeRepeats(list.repeats), ...list.warnings].filter(Boolean)
    : [];
  return {
    List: from === STORED_LINES ? describeListOrigin(from) : <Code>{from}</Code>,
    'Last given': list && [`${plural(list.lines, 'line')}${notes.length > 0 ? '.' : ''}`, ...notes].join(' '),
    [LIST_SETTINGS.colsep.label]: colsep && <Code>{colsep}</Code>,
    'Working folder': <Code>{folder}</Code>,
  };
}
