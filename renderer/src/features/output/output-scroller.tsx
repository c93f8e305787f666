import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown } from 'lucide-react';
import { memo, useCallback, useLayoutEffect, useRef, useState } from 'react';
import type { ReactNode, UIEvent } from 'react';
import { Button } from '../../ui/button.tsx';
import type { Block } from './output-log.ts';

const LINE_HEIGHT = 18;
const CHARS_PER_LINE = 56;
const MAX_SELECTED_BLOCKS = 50;

const BlockText = memo(function BlockText({ block }: { block: Block }): ReactNode {
  return block.spans.map(({ text, style }, index) =>
    style ? (
      <span key={index} style={style}>
        {text}
      </span>
    ) : (
      text
    ),
  );
});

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

/** Draws the blocks in view, and follows the end unless it is scrolled up. */
export function OutputScroller({ blocks }: { blocks: Block[] }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [following, setFollowing] = useState(true);
  const virtualizer = useVirtualizer({
    count: blocks.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => blocks[index]?.key ?? index, [blocks]),
    estimateSize: (index) =>
      LINE_HEIGHT *
      Math.max(blocks[index]?.lines ?? 1, Math.ceil((blocks[index]?.chars ?? 0) / CHARS_PER_LINE)),
    paddingStart: 8,
    paddingEnd: 8,
    rangeExtractor(range) {
      // Selected text that scrolls out of view must stay in the page, or it would drop out of the selection.
      const inView = defaultRangeExtractor(range);
      const wanted = [...inView, ...selectedIndexes(scroller.current)].filter((index) => index < range.count);
      const [first, last] = [Math.min(...wanted), Math.max(...wanted)];
      return last - first > MAX_SELECTED_BLOCKS
        ? inView
        : Array.from({ length: last - first + 1 }, (_, step) => first + step);
    },
  });

  const height = virtualizer.getTotalSize();
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!following || !element) return undefined;
    const toEnd = (): void => {
      element.scrollTop = element.scrollHeight;
      lastTop.current = element.scrollTop;
    };
    toEnd();
    const observer = new ResizeObserver(toEnd);
    observer.observe(element);
    return () => observer.disconnect();
  }, [following, height]);

  function onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent): void {
    if (scrollHeight - scrollTop - clientHeight < 4) setFollowing(true);
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
  }

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div
        ref={scroller}
        role="log"
        tabIndex={0}
        aria-label="Output"
        // Scrolling mounts and unmounts blocks, and a screen reader would announce each one as new output.
        aria-live="off"
        onScroll={onScroll}
        onWheel={({ deltaY, currentTarget }) =>
          deltaY < 0 && currentTarget.scrollTop > 0 && setFollowing(false)
        }
        className="min-h-0 flex-1 overflow-x-hidden overflow-y-scroll font-mono text-small wrap-anywhere whitespace-pre-wrap -outline-offset-2 [overflow-anchor:none]"
      >
        <div style={{ height }} className="relative overflow-clip">
          {virtualizer.getVirtualItems().map(({ key, index, start }) => {
            const block = blocks[index];
            const look = block?.isNote ? 'bg-warning-wash py-1 font-sans text-warning' : '';
            return (
              <div
                key={key}
                ref={virtualizer.measureElement}
                data-index={index}
                style={{ top: start }}
                className={`absolute inset-x-0 px-4 ${look}`}
              >
                {block && <BlockText block={block} />}
              </div>
            );
          })}
        </div>
      </div>
      {!following && (
        <Button
          small
          icon={ArrowDown}
          onPress={() => setFollowing(true)}
          className="absolute right-5 bottom-3 shadow-md"
        >
          Jump to the end
        </Button>
      )}
    </div>
  );
}
