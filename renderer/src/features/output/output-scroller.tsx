import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown } from 'lucide-react';
import { useCallback, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { CSSProperties, MouseEvent, ReactNode, UIEvent } from 'react';
import { Button } from '../../ui/button.tsx';
import { BlockLines } from './block-lines.tsx';
import type { Block } from './output-log.ts';
import { shownBlocks } from './shown-blocks.ts';
import type { Finding, Place, Target } from './use-finding.ts';

const LINE_HEIGHT = 18;
const CHARS_PER_LINE = 50;
const MAX_SELECTED_BLOCKS = 50;

/** The blocks at the two ends of the text that is selected in `scroller`. */
function selectedIndexes(scroller: HTMLElement | null): number[] {
  const selection = document.getSelection();
  if (!selection || selection.isCollapsed) return [];
  return [selection.anchorNode, selection.focusNode].flatMap((node) => {
    const block = (node instanceof Element ? node : node?.parentElement)?.closest<HTMLElement>(
      '[data-index]',
    );
    return block && scroller?.contains(block) ? [Number(block.dataset.index)] : [];
  });
}

function centre(scroller: HTMLElement, { line, isMatch }: Target): void {
  const element = scroller.querySelector(isMatch ? 'mark[data-current]' : `[data-line="${line}"]`);
  if (!element) return;
  const { top, height } = element.getBoundingClientRect();
  const above = Math.max(0, (scroller.clientHeight - height) / 2);
  scroller.scrollTop += top - scroller.getBoundingClientRect().top - above;
}

const isAtEnd = ({ scrollTop, scrollHeight, clientHeight }: Element): boolean =>
  scrollHeight - scrollTop - clientHeight < 4;

const within = (block: Block, line: number | undefined): number | undefined =>
  line !== undefined && line >= block.firstLine && line <= block.lastLine ? line : undefined;

interface Props {
  blocks: Block[];
  place: Place;
  finding: Finding;
  causeLine: number | undefined;
}

/** Draws the blocks in view. It stays at a new target until the user scrolls, and at the end until they scroll up. */
export function OutputScroller({ blocks: all, place, finding, causeLine }: Props): ReactNode {
  const { matches, current, target } = finding;
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [scrolled, setScrolled] = useState<{ turn: number; to: 'end' | 'elsewhere' }>({ turn: 0, to: 'end' });
  const [showsEnd, setShowsEnd] = useState(true);
  const held = target && target.turn > scrolled.turn ? target : undefined;
  const following = !held && scrolled.to === 'end';
  const leaveFor = (to: typeof scrolled.to): void => setScrolled({ turn: target?.turn ?? scrolled.turn, to });
  // A target that goes, as when the text to find is cleared, leaves the view where it is.
  if (held && scrolled.to === 'end') setScrolled({ ...scrolled, to: 'elsewhere' });

  const [around, setAround] = useState(-1);
  const wanted = target ? all.indexOf(target.block) : around;
  if (wanted !== around) setAround(wanted);
  const blocks = useMemo(() => shownBlocks(all, wanted), [all, wanted]);
  const heldIndex = held ? blocks.indexOf(held.block) : -1;

  const virtualizer = useVirtualizer({
    count: blocks.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => blocks[index]?.key ?? index, [blocks]),
    estimateSize(index) {
      const { firstLine = 1, lastLine = 1, chars = 0 } = blocks[index] ?? {};
      return LINE_HEIGHT * Math.max(lastLine - firstLine + 1, Math.ceil(chars / CHARS_PER_LINE));
    },
    paddingStart: 8,
    paddingEnd: 8,
    rangeExtractor(range) {
      // Selected text that scrolls out of view must stay in the page, or it would drop out of the selection.
      const inView = defaultRangeExtractor(range);
      const kept = [...inView, ...selectedIndexes(scroller.current)].filter((index) => index < range.count);
      const [first, last] = [Math.min(...kept), Math.max(...kept)];
      const indexes =
        last - first > MAX_SELECTED_BLOCKS
          ? inView
          : Array.from({ length: last - first + 1 }, (_, step) => first + step);
      return heldIndex < 0 || indexes.includes(heldIndex)
        ? indexes
        : [...indexes, heldIndex].sort((a, b) => a - b);
    },
  });

  // Blocks are measured as they are drawn, which moves those below them, so this runs after every render.
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return undefined;
    const settle = (): void => {
      if (held) centre(element, held);
      else if (following) element.scrollTop = element.scrollHeight;
      if (held || following) lastTop.current = element.scrollTop;
      setShowsEnd(isAtEnd(element));
    };
    settle();
    const observer = new ResizeObserver(settle);
    observer.observe(element);
    return () => observer.disconnect();
  });

  function onScroll({ currentTarget }: UIEvent): void {
    const atEnd = isAtEnd(currentTarget);
    setShowsEnd(atEnd);
    if (!held && atEnd && !following) leaveFor('end');
    else if (following && !atEnd && currentTarget.scrollTop < lastTop.current) leaveFor('elsewhere');
    lastTop.current = currentTarget.scrollTop;
  }

  function markClickedLine({ target: clicked, nativeEvent }: MouseEvent): void {
    if (!(clicked instanceof HTMLElement) || !clicked.dataset.line) return;
    const isOnNumber = nativeEvent.offsetX < parseFloat(getComputedStyle(clicked).paddingLeft);
    if (isOnNumber && document.getSelection()?.isCollapsed !== false)
      finding.markLine(Number(clicked.dataset.line));
  }

  const release = (): void => held && leaveFor('elsewhere');
  const digits = Math.max(2, String(all.at(-1)?.lastLine).length);
  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- the Line field is the keyboard's way to mark a line */}
      <div
        ref={scroller}
        role="log"
        tabIndex={0}
        aria-label="Output"
        // Scrolling mounts and unmounts blocks, and a screen reader would announce each one as new output.
        aria-live="off"
        onScroll={onScroll}
        onWheel={({ deltaY, currentTarget }) =>
          deltaY < 0 && currentTarget.scrollTop > 0 ? leaveFor('elsewhere') : release()
        }
        onPointerDown={release}
        onKeyDown={release}
        onClick={markClickedLine}
        className="min-h-0 flex-1 overflow-x-hidden overflow-y-scroll font-mono text-small wrap-anywhere whitespace-pre-wrap -outline-offset-2 [overflow-anchor:none]"
      >
        <div
          style={{ height: virtualizer.getTotalSize(), '--digits': digits } as CSSProperties}
          className="relative overflow-clip"
        >
          {virtualizer.getVirtualItems().map(({ key, index, start }) => {
            const block = blocks[index];
            return (
              <div
                key={key}
                ref={virtualizer.measureElement}
                data-index={index}
                style={{ top: start }}
                className="absolute inset-x-0"
              >
                {block && (
                  <BlockLines
                    block={block}
                    matches={matches.byBlock.get(block)}
                    matchLength={place.find.length}
                    currentStart={current?.block === block ? current.start : undefined}
                    markedLine={within(block, place.line)}
                    causeLine={within(block, causeLine)}
                  />
                )}
              </div>
            );
          })}
        </div>
      </div>
      {!following && !showsEnd && (
        <Button
          small
          icon={ArrowDown}
          onPress={() => leaveFor('end')}
          className="absolute right-5 bottom-3 shadow-md"
        >
          Jump to the end
        </Button>
      )}
    </div>
  );
}
