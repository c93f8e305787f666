import { describeReceiptPart, formatDuration, SECOND, sumReceiptParts } from '@lull/core/internal/contract';
import type { Receipt, ReceiptKind, ReceiptPart } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';

const striped = (colour: string): string => `hatched border border-current/60 ${colour}`;

/** Asleep and off look as they do in the timeline. Kinds that share a colour differ in their fill, or seldom meet. */
const LOOKS: Record<ReceiptKind, string> = {
  asleep: striped('text-night'),
  off: striped('text-muted [--hatch:45deg]'),
  slot: 'bg-muted',
  lock: 'bg-ansi-magenta',
  need: 'bg-ansi-cyan',
  lull: 'bg-night',
  paused: 'bg-warning-mark',
  backoff: 'bg-danger/70',
  working: 'bg-active',
  hours: 'bg-night/50',
  drain: 'bg-night/50',
  rate: 'bg-ansi-cyan/45',
  after: 'bg-ansi-magenta/45',
  turn: 'bg-ansi-magenta/45',
  worker: 'bg-muted',
  handler: 'bg-muted',
  jitter: striped('text-ansi-cyan'),
  delay: striped('text-warning-mark'),
  workflow: 'bg-active',
  ended: striped('text-danger'),
  'not-added': 'bg-warning-mark/45',
  overhead: 'bg-active/35',
  unrecorded: 'border border-dashed border-muted',
};

/** With more, the bar shows each cause once, since its pieces would be too thin to see. */
const MAX_PIECES = 40;

/** Leaves out the moments between two causes, unless the whole took no longer. */
function worthShowing(parts: ReceiptPart[], totalMs: number): ReceiptPart[] {
  return parts.filter(({ kind, ms }) => kind === 'working' || ms >= Math.min(SECOND, totalMs / 20));
}

const describe = (part: ReceiptPart): string => `${describeReceiptPart(part)}: ${formatDuration(part.ms)}`;

/** A job's time from due to end, in order. The legend or the sentence beside it has the same in words. */
export function ReceiptBar({ receipt: { spans, totalMs } }: { receipt: Receipt }): ReactNode {
  const inOrder = worthShowing(spans, totalMs);
  const shownMs = inOrder.reduce((sum, { ms }) => sum + ms, 0);
  const isWhole = inOrder.length <= MAX_PIECES && shownMs >= 0.8 * totalMs;
  const pieces = isWhole ? inOrder : worthShowing(sumReceiptParts(spans), totalMs);
  return (
    <span aria-hidden className="flex h-2.5 gap-px">
      {pieces.map((piece, index) => (
        <span
          key={index}
          title={describe(piece)}
          style={{ flexGrow: piece.ms }}
          className={`min-w-0.75 basis-0 rounded-xs forced-color-adjust-none ${LOOKS[piece.kind]}`}
        />
      ))}
    </span>
  );
}

export function ReceiptLegend({ receipt: { spans, totalMs } }: { receipt: Receipt }): ReactNode {
  return (
    <ul aria-label="Where its time went" className="flex flex-wrap gap-x-3.5 text-small text-muted">
      {worthShowing(sumReceiptParts(spans), totalMs).map((part) => (
        <li
          key={`${part.kind} ${part.waitedFor}`}
          title={describe(part)}
          className="flex min-w-0 items-center gap-1.5"
        >
          <span className={`size-2.5 shrink-0 rounded-xs forced-color-adjust-none ${LOOKS[part.kind]}`} />
          <span className="truncate">{describeReceiptPart(part)}</span>{' '}
          <span className="shrink-0 text-ink tabular-nums">{formatDuration(part.ms)}</span>
        </li>
      ))}
    </ul>
  );
}
