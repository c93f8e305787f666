import { memo } from 'react';
import type { ReactNode } from 'react';
import { Highlight } from './highlight.tsx';
import type { Block, Span } from './output-log.ts';
import type { BlockMatches } from './output-matches.ts';

interface Piece extends Span {
  /** The start of the match that it is a part of. */
  match: number | undefined;
}

/** Divides the spans at each line's end, and at both ends of each match. */
function toLines({ spans }: Block, matches: BlockMatches | undefined, length: number): Piece[][] {
  const starts = matches ? [matches.carried - length, ...matches.starts] : [];
  const lines: Piece[][] = [[]];
  let [at, index] = [0, 0];
  for (const { text, style } of spans) {
    for (let from = 0; from < text.length;) {
      while ((starts[index] ?? Infinity) + length <= at) index += 1;
      const start = starts[index] ?? Infinity;
      const edge = start <= at ? start + length : start;
      const to = Math.min(text.indexOf('\n', from) + 1 || text.length, from + edge - at);
      lines.at(-1)?.push({ text: text.slice(from, to), style, match: start <= at ? start : undefined });
      if (text[to - 1] === '\n') lines.push([]);
      at += to - from;
      from = to;
    }
  }
  return lines.filter((line) => line.length > 0);
}

interface Props {
  block: Block;
  matches: BlockMatches | undefined;
  matchLength: number;
  /** These three are undefined unless they lie in this block, so that the other blocks are not drawn again. */
  currentStart: number | undefined;
  markedLine: number | undefined;
  causeLine: number | undefined;
}

/** A line's number is drawn by a style, so that it is neither selected nor copied with the text. */
const LINE =
  'relative pr-3 pl-[calc(var(--digits)*1ch+1.5rem)] before:absolute before:left-0 before:w-[calc(var(--digits)*1ch+0.75rem)] before:text-right before:text-muted before:content-[attr(data-line)]';

export const BlockLines = memo(function BlockLines(props: Props): ReactNode {
  const { block, matches, matchLength, currentStart, markedLine, causeLine } = props;
  return toLines(block, matches, matchLength).map((pieces, index) => {
    const line = block.firstLine + index;
    const hasNumber = line <= block.lastLine && (index > 0 || !block.continues);
    const look =
      line === causeLine
        ? 'bg-danger-wash shadow-[inset_2px_0_var(--color-danger)]'
        : line === markedLine
          ? 'bg-selected shadow-[inset_2px_0_var(--color-active)]'
          : block.isNote
            ? 'bg-warning-wash'
            : '';
    return (
      <div
        key={line}
        data-line={hasNumber ? line : undefined}
        aria-current={(hasNumber && (line === markedLine || line === causeLine)) || undefined}
        className={`${LINE} ${look} ${block.isNote ? 'py-1 text-warning' : ''}`}
      >
        {pieces.map(({ text, style, match }, key) =>
          match !== undefined ? (
            <Highlight key={key} isCurrent={match === currentStart}>
              {text}
            </Highlight>
          ) : style ? (
            <span key={key} style={style}>
              {text}
            </span>
          ) : (
            text
          ),
        )}
      </div>
    );
  });
});
