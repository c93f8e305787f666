import { gapNote } from './output-log.ts';
import type { Block } from './output-log.ts';

/** A browser cannot scroll much further than this many blocks. */
const MAX_BLOCKS = 4000;
const HEAD_BLOCKS = 10;

const hidden = (lines: string): string => `${lines} not shown here. Find, Line, Copy and Save include them.`;

/** The blocks that the view can scroll through: the start, the end, and those around the one at `wanted`. */
export function shownBlocks(blocks: Block[], wanted = -1, most = MAX_BLOCKS): Block[] {
  if (blocks.length <= most) return blocks;
  const reach = Math.floor(most / 4);
  const endStart = blocks.length - (most - HEAD_BLOCKS);
  const isHidden = wanted >= HEAD_BLOCKS && wanted < endStart;
  const isShown = (index: number): boolean =>
    index < HEAD_BLOCKS ||
    (isHidden ? Math.abs(index - wanted) <= reach || index >= blocks.length - reach : index >= endStart);

  const shown: Block[] = [];
  for (const [index, block] of blocks.entries()) {
    if (!isShown(index)) continue;
    const before = shown.at(-1);
    if (before && !isShown(index - 1)) shown.push(gapNote(before, block, hidden));
    shown.push(block);
  }
  return shown;
}
