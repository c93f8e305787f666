import { useState } from 'react';
import type { ComponentProps, KeyboardEvent, ReactNode } from 'react';
import { nearest } from './marks.ts';

const TOOLTIP_HALF_PX = 130;

interface Item {
  key: string | number;
  x: number;
  what: string;
  when: string;
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const { currentTarget: lane, target, key } = event;
  const marks = [...lane.querySelectorAll('button')];
  const index = marks.findIndex((mark) => mark === target);
  const across = (step: number): HTMLElement | undefined => {
    const lanes = [...(lane.closest('ul')?.querySelectorAll('[role=toolbar]:has(button)') ?? [])];
    const others = [...(lanes[lanes.indexOf(lane) + step]?.querySelectorAll('button') ?? [])];
    return others[
      nearest(
        others.map((other) => other.offsetLeft),
        marks[index]?.offsetLeft ?? 0,
      )
    ];
  };
  const moves: Record<string, () => HTMLElement | undefined> = {
    ArrowLeft: () => marks[index - 1],
    ArrowRight: () => marks[index + 1],
    Home: () => marks[0],
    End: () => marks.at(-1),
    ArrowUp: () => across(-1),
    ArrowDown: () => across(1),
  };
  if (!moves[key]) return;
  event.preventDefault();
  moves[key]()?.focus();
}

function Tooltip({ item: { x, what, when }, width }: { item: Item; width: number }): ReactNode {
  const nearEdge = Math.min(x, width - x) < TOOLTIP_HALF_PX;
  return (
    <div
      role="tooltip"
      style={{ left: x, translate: `${nearEdge ? (-100 * x) / width : -50}%` }}
      className="pointer-events-none absolute bottom-1/2 z-10 mb-4 w-max max-w-80 rounded-md bg-ink px-2 py-1 text-small text-on-fill shadow-md"
    >
      <p className="font-semibold">{what}</p>
      <p className="tabular-nums">{when}</p>
    </div>
  );
}

interface Props {
  label: string;
  items: Item[];
  /** The tab stop, until another item has had the focus. */
  firstStop: Item | undefined;
  width: number;
  /** Draws a button for each item. `pointed` is the key of the one whose tooltip is shown. */
  children: (buttonProps: (key: Item['key']) => ComponentProps<'button'>, pointed?: Item['key']) => ReactNode;
}

/** The line of a lane, with its buttons: one tab stop, within which the arrow keys move. */
export function LaneToolbar({ label, items, firstStop, width, children }: Props): ReactNode {
  const [visited, setVisited] = useState<Item['key']>();
  const [pointed, setPointed] = useState<Item['key']>();
  const tabStop = items.find(({ key }) => key === visited) ?? firstStop;
  const tooltip = items.find(({ key }) => key === pointed);
  const buttonProps = (key: Item['key']): ComponentProps<'button'> => ({
    type: 'button',
    tabIndex: key === tabStop?.key ? 0 : -1,
    // Not pointerenter: an item that slides under a resting pointer would replace the focused item's tooltip.
    onPointerMove: () => setPointed(key),
    onPointerLeave: () => setPointed((current) => (current === key ? undefined : current)),
    onFocus() {
      setVisited(key);
      setPointed(key);
    },
    onBlur: () => setPointed(undefined),
  });
  return (
    <div
      role="toolbar"
      tabIndex={-1}
      aria-label={label}
      onKeyDown={moveFocus}
      className="relative h-full outline-none"
    >
      <div className="absolute inset-x-0 top-1/2 h-px -translate-y-1/2 bg-line" />
      {children(buttonProps, pointed)}
      {tooltip && <Tooltip item={tooltip} width={width} />}
    </div>
  );
}
