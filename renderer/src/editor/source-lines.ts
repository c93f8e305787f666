/** Where a line, counted from 1, begins and ends. A number past the end gives the last line. */
export function rangeOfLine(text: string, line: number): [start: number, end: number] {
  const lines = text.split('\n').slice(0, line);
  const end = lines.join('\n').length;
  return [end - (lines.at(-1)?.length ?? 0), end];
}
