import { useLayoutEffect, useRef, useState } from 'react';
import type { KeyboardEvent, PointerEvent, ReactNode } from 'react';

const MIN_WIDTH = 320;
const MAX_WIDTH = 1600;
const STEPS: Record<string, number> = { ArrowLeft: 24, ArrowRight: -24 };

/**
 * A panel on the right whose edge can be dragged, or moved with the arrow keys. Its width is saved. In a narrow window
 * it takes the screen's place.
 */
export function SidePanel({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const storageKey = `${label} width`;
  const panel = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(() => Number(localStorage.getItem(storageKey)) || 440);

  useLayoutEffect(() => {
    const hidesScreen = panel.current && getComputedStyle(panel.current).position === 'absolute';
    if (hidesScreen) panel.current?.focus();
  }, []);

  function resize(wanted: (box: DOMRect) => number): void {
    if (!panel.current) return;
    const next = Math.min(
      MAX_WIDTH,
      Math.max(MIN_WIDTH, Math.round(wanted(panel.current.getBoundingClientRect()))),
    );
    setWidth(next);
    localStorage.setItem(storageKey, String(next));
  }

  function onKeyDown({ key }: KeyboardEvent): void {
    const step = STEPS[key];
    if (step) resize((box) => box.width + step);
  }

  function onPointerMove({ currentTarget, pointerId, clientX }: PointerEvent): void {
    if (currentTarget.hasPointerCapture(pointerId)) resize((box) => box.right - clientX);
  }

  return (
    <aside
      ref={panel}
      aria-label={label}
      tabIndex={-1}
      style={{ width, minWidth: MIN_WIDTH }}
      className="relative flex flex-col border-l outline-none one-pane:absolute one-pane:inset-0 one-pane:left-36 one-pane:w-auto! one-pane:min-w-0! one-pane:border-l-0 phone:left-0"
    >
      <div
        role="separator"
        tabIndex={0}
        aria-label={`Width of the ${label.toLowerCase()}`}
        aria-orientation="vertical"
        aria-valuenow={width}
        aria-valuemin={MIN_WIDTH}
        aria-valuemax={MAX_WIDTH}
        onKeyDown={onKeyDown}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={onPointerMove}
        className="absolute inset-y-0 -left-0.75 z-10 w-1.25 cursor-col-resize touch-none outline-none select-none hover:bg-edge focus-visible:bg-active one-pane:hidden"
      />
      {children}
    </aside>
  );
}
