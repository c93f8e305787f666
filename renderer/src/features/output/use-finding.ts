import { useMemo, useState } from 'react';
import { indexOfLine } from './output-log.ts';
import type { Block } from './output-log.ts';
import { createMatcher, firstMatchFrom, matchAt } from './output-matches.ts';
import type { Match, OutputMatches } from './output-matches.ts';

/** The marked line and the text to find. The inspector keeps them in the address. */
export interface Place {
  line: number | undefined;
  find: string;
}

/** What the view scrolls to. A new `turn` scrolls again, also to the same place. */
export interface Target {
  block: Block;
  line: number;
  isMatch: boolean;
  turn: number;
}

export interface Finding {
  matches: OutputMatches;
  /** Of the current match, counting from 0. */
  index: number;
  current: Match | undefined;
  target: Target | undefined;
  step: (by: 1 | -1) => void;
  goToLine: (line: number) => void;
  /** Marks a line that is in view, and does not scroll. */
  markLine: (line: number) => void;
}

interface Move extends Place {
  /** Whether the line or the text was chosen last. */
  to: 'line' | 'match';
  /** Which match it is, since a line can have several. */
  index?: number;
  turn: number;
}

function lineTarget(blocks: Block[], line: number | undefined, turn: number): Target | undefined {
  const block = line === undefined ? undefined : blocks[indexOfLine(blocks, line)];
  return block && line !== undefined ? { block, line, isMatch: false, turn } : undefined;
}

/** Steps through the matches and lines of an output. Until the user chooses one, the target is `firstLine`. */
export function useFinding(
  blocks: Block[],
  { line, find }: Place,
  setPlace: (place: Place) => void,
  firstLine: number | undefined,
): Finding {
  const matcher = useMemo(() => createMatcher(find), [find]);
  const matches = useMemo(() => matcher(blocks), [matcher, blocks]);
  const [last, setLast] = useState<Move>({ line, find, to: line === undefined ? 'match' : 'line', turn: 1 });
  // The place also changes from outside, by a link or by Back.
  const isKnown = last.line === line && last.find === find;
  const turn = last.turn + Number(!isKnown && (find !== '' || line !== last.line));
  const move: Move = isKnown ? last : { line, find, to: line === last.line ? 'match' : 'line', turn };
  if (!isKnown) setLast(move);

  const index = Math.min(move.index ?? firstMatchFrom(matches, line ?? 1), matches.count - 1);
  const current = matchAt(matches, index);
  const isOnMatch =
    current !== undefined && (move.to === 'match' || line === undefined || current.line === line);

  function go(next: Omit<Move, 'find' | 'turn'>, turns = 1): void {
    setLast({ ...next, find, turn: turn + turns });
    setPlace({ line: next.line, find });
  }

  return {
    matches,
    index,
    current,
    target: isOnMatch
      ? { block: current.block, line: current.line, isMatch: true, turn }
      : lineTarget(blocks, line ?? (find === '' && turn === 1 ? firstLine : undefined), turn),
    step(by) {
      if (matches.count === 0) return;
      // After a jump to a line, the match below it has not been shown yet.
      const next = (index + (by === 1 && !isOnMatch ? 0 : by) + matches.count) % matches.count;
      go({ line: matchAt(matches, next)?.line, to: 'match', index: next });
    },
    goToLine: (to) => go({ line: to, to: 'line' }),
    markLine: (to) => go({ line: to, to: 'line' }, 0),
  };
}
