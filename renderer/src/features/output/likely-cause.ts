import { findTellingLine, isLaterHookHeading } from '@lull/core/internal/contract';
import type { Run } from '@lull/core/internal/contract';
import { textOf } from './output-log.ts';
import type { Block } from './output-log.ts';

export type Ending = Pick<Run, 'reason' | 'tail'>;

/** Only the start of a line that goes on over several blocks. */
function linesOf(block: Block): [line: number, text: string][] {
  if (block.isNote) return [];
  const lines = textOf(block).split('\n');
  return lines
    .map((text, index): [number, string] => [block.firstLine + index, text])
    .slice(block.continues ? 1 : 0);
}

function findLastLine(blocks: Block[], before: number, test: (text: string) => boolean): number | undefined {
  for (const block of blocks.toReversed()) {
    const found =
      block.firstLine < before &&
      linesOf(block).findLast(([line, text]) => line < before && text !== '' && test(text));
    if (found) return found[0];
  }
  return undefined;
}

function findHooksStart(blocks: Block[]): number {
  for (const block of blocks) {
    const found =
      textOf(block).includes('[lull: ') && linesOf(block).find(([, text]) => isLaterHookHeading(text));
    if (found) return found[0];
  }
  return Infinity;
}

/** The number of the line that is quoted beside a run's reason, unless it was cut from the output. */
export function findLikelyCause(blocks: Block[], ending: Ending): number | undefined {
  const telling = findTellingLine(ending);
  if (!telling) return undefined;
  const before = telling.byHook ? Infinity : findHooksStart(blocks);
  // A tail cuts a long line, and ends it with an ellipsis.
  const start = telling.text.endsWith('…') ? telling.text.slice(0, -1) : null;
  const isQuoted = (text: string): boolean => (start ? text.includes(start) : text.trim() === telling.text);
  return findLastLine(blocks, before, isQuoted);
}
