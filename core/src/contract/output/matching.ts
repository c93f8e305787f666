/**
 * Finds a plain text in any case. A match is as long as the text, which would not hold if both were made lower case
 * first: "İ" then grows.
 */
export function toTextPattern(text: string): RegExp {
  return new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'giu');
}

/** Where each match starts, at `from` or later. Matches do not overlap. */
export function findStarts(pattern: RegExp, text: string, from = 0): number[] {
  const starts: number[] = [];
  pattern.lastIndex = from;
  for (let match = pattern.exec(text); match?.[0]; match = pattern.exec(text)) starts.push(match.index);
  return starts;
}
