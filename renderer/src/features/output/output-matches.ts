import { countLineEnds, findStarts, toTextPattern } from '@lull/core/internal/contract';
import { textOf } from './output-log.ts';
import type { Block } from './output-log.ts';

/** Where a text is found in one block. */
export interface BlockMatches {
  /** The last match can end in the next block. */
  starts: number[];
  /** How much of the block's start belongs to a match that began in the block before. */
  carried: number;
}

export interface Match {
  block: Block;
  start: number;
  line: number;
}

export interface OutputMatches {
  count: number;
  /** Only the blocks that have any. */
  byBlock: Map<Block, BlockMatches>;
}

/** Returns a function that finds the text. Of an output that grows, it searches only the blocks that are new. */
export function createMatcher(text: string): (blocks: Block[]) => OutputMatches {
  const pattern = toTextPattern(text);
  const known = new WeakMap<Block, BlockMatches & { next: Block | undefined }>();
  return (blocks) => {
    const found: OutputMatches = { count: 0, byBlock: new Map() };
    let carried = 0;
    for (const [index, block] of text === '' ? [] : blocks.entries()) {
      if (block.lastLine < block.firstLine) continue;
      const next =
        blocks[index + 1]?.key === block.key + 1 && blocks[index + 1]?.continues
          ? blocks[index + 1]
          : undefined;
      let matches = known.get(block);
      if (!matches || matches.next !== next || matches.carried !== carried) {
        const beyond = next ? textOf(next).slice(0, text.length - 1) : '';
        matches = { starts: findStarts(pattern, textOf(block) + beyond, carried), carried, next };
        known.set(block, matches);
      }
      const last = matches.starts.at(-1);
      if (last !== undefined || carried > 0) found.byBlock.set(block, matches);
      found.count += matches.starts.length;
      carried = last === undefined ? 0 : Math.max(0, last + text.length - block.chars);
    }
    return found;
  };
}

const lineAt = (block: Block, start: number): number =>
  block.firstLine + countLineEnds(textOf(block), 0, start);

/** Counting from 0. */
export function matchAt({ byBlock }: OutputMatches, index: number): Match | undefined {
  for (const [block, { starts }] of byBlock) {
    const start = starts[index];
    if (start !== undefined) return { block, start, line: lineAt(block, start) };
    index -= starts.length;
  }
  return undefined;
}

/** The index of the first match on this line or after it, or else of the first of all. */
export function firstMatchFrom({ byBlock }: OutputMatches, line: number): number {
  let before = 0;
  for (const [block, { starts }] of byBlock) {
    if (block.lastLine >= line) {
      const earlier = textOf(block)
        .split('\n')
        .slice(0, Math.max(0, line - block.firstLine));
      const lineStart = earlier.reduce((sum, text) => sum + text.length + 1, 0);
      const index = starts.findIndex((start) => start >= lineStart);
      if (index >= 0) return before + index;
    }
    before += starts.length;
  }
  return 0;
}
