/** ImageMagick's way to shrink a picture into a square, as the Resize starter spells it. */
const RESIZE = /-resize '(\d*)x\1>'/g;

/** Null unless the command has exactly one such size. The command is the only place where the size is kept. */
export function longestSideOf(command: string): string | null {
  const [only, other] = command.matchAll(RESIZE);
  return only && !other ? (only[1] ?? '') : null;
}

export function withLongestSide(command: string, typed: string): string {
  const pixels = typed.replace(/\D/g, '');
  return command.replace(RESIZE, `-resize '${pixels}x${pixels}>'`);
}

export function lacksLongestSide(command: string): boolean {
  const side = longestSideOf(command);
  return side !== null && Number(side) === 0;
}
